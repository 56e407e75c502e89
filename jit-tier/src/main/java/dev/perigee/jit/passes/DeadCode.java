package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Routine;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Drops every node that no effect and no terminator needs, cycles of phis included. */
public final class DeadCode {
  private final boolean[] live;
  private final ArrayList<Node> work = new ArrayList<>();

  private DeadCode(Graph graph) {
    live = new boolean[graph.nodeCount()];
  }

  public static void run(Graph graph) {
    DeadCode pass = new DeadCode(graph);
    for (Block block : graph.blocks()) {
      for (Node node : block.nodes()) {
        if (isRoot(node)) {
          pass.mark(node);
        }
      }
    }
    pass.propagate();
    for (Block block : graph.blocks()) {
      pass.sweep(block.phis());
      pass.sweep(block.nodes());
    }
  }

  private static boolean isRoot(Node node) {
    if (node.op() == Op.CALL_ROUTINE) {
      return !node.isReplaced() && node.payload(Routine.class).writes() != 0;
    }
    return node.op().kind() == Op.Kind.EFFECT || node.op().kind() == Op.Kind.TERMINATOR;
  }

  private void mark(@Nullable Node node) {
    if (node != null && !live[node.id()]) {
      live[node.id()] = true;
      work.add(node);
    }
  }

  private void propagate() {
    while (!work.isEmpty()) {
      Node node = work.removeLast();
      for (int i = 0; i < node.inputCount(); i++) {
        mark(node.input(i));
      }
      mark(node.state());
      mark(node.base());
    }
  }

  private void sweep(ArrayList<Node> nodes) {
    int kept = 0;
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      if (live[node.id()]) {
        nodes.set(kept++, node);
      }
    }
    while (nodes.size() > kept) {
      nodes.removeLast();
    }
  }
}
