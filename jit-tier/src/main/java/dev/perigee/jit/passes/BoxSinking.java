package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.ArrayList;
import java.util.List;

/** Boxes a number where it is used, if those places together run less often than its definition. */
final class BoxSinking {
  private BoxSinking() {}

  static void run(Graph graph) {
    // States look through boxes, so they count for nothing and keep the original.
    double[] demand = new double[graph.nodeCount()];
    for (Block block : graph.blocks()) {
      for (Node user : users(block)) {
        for (int i = 0; i < user.inputCount(); i++) {
          demand[user.input(i).id()] += placeOf(user, i).frequency();
        }
      }
    }
    for (Block block : graph.blocks()) {
      for (Node user : users(block)) {
        for (int i = 0; i < user.inputCount(); i++) {
          Node box = user.input(i);
          if (box.isBox()
              && box.id() < demand.length
              && demand[box.id()] < box.block().frequency()) {
            user.setInput(i, copyBefore(graph, box, user, placeOf(user, i)));
          }
        }
      }
    }
  }

  private static List<Node> users(Block block) {
    List<Node> users = new ArrayList<>(block.phis());
    users.addAll(block.nodes());
    return users;
  }

  private static Block placeOf(Node user, int input) {
    return user.op() == Op.PHI ? user.block().predecessors().get(input) : user.block();
  }

  private static Node copyBefore(Graph graph, Node box, Node user, Block place) {
    Node copy = Edits.copy(graph, box, box.input(0));
    copy.setBlock(place);
    place
        .nodes()
        .add(user.op() == Op.PHI ? place.nodes().size() - 1 : place.nodes().indexOf(user), copy);
    return copy;
  }
}
