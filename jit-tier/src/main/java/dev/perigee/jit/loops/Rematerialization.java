package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Derives a pointer at a constant offset afresh where that is cheaper than relocating it. In an
 * access the offset joins the displacement for nothing. Across a call, one addition beats a spill,
 * a reload and a pair in the map. Across a poll the pointer stays, since a poll rarely stops.
 */
public final class Rematerialization {
  private Rematerialization() {}

  public static void run(Graph graph) {
    if (!StatepointBases.hasPointers(graph)) {
      return;
    }
    List<Node> users = new ArrayList<>();
    for (Block block : graph.blocks()) {
      users.addAll(block.phis());
      users.addAll(block.nodes());
    }
    for (Node user : users) {
      if (user.op() == Op.LOAD || user.op() == Op.STORE) {
        foldIntoDisplacement(graph, user);
      }
      for (int i = 0; i < user.inputCount(); i++) {
        Node pointer = user.input(i);
        if (isConstantStep(pointer)
            && pointer.input(0).type() != pointer.type()
            && LiveRange.crossesCall(user, i)) {
          Inserter at = new Inserter(graph, LiveRange.placeOfUse(user, i));
          user.setInput(i, at.pure(Op.DERIVE, pointer.inputs()));
        }
      }
    }
  }

  private static void foldIntoDisplacement(Graph graph, Node access) {
    while (isConstantStep(access.input(0)) && access.input(1).isConstant()) {
      Node pointer = access.input(0);
      access.setInput(0, pointer.input(0));
      access.setInput(
          1, graph.constant(pointer.input(1).immediate() + access.input(1).immediate()));
    }
  }

  private static boolean isConstantStep(Node node) {
    return node.op() == Op.DERIVE && node.input(1).isConstant();
  }
}
