package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.List;

/** Drops a store that a later one in its block overwrites before anything can see it. */
final class DeadStores {
  private DeadStores() {}

  static void run(Graph graph) {
    // Each entry holds the store that is still to come.
    Contents overwritten = new Contents();
    for (Block block : graph.blocks()) {
      List<Node> nodes = block.nodes();
      for (int i = nodes.size() - 1; i >= 0; i--) {
        Node node = nodes.get(i);
        if (node.op() == Op.STORE) {
          Access access = node.payload(Access.class);
          Node later = overwritten.find(node.input(0), node.input(1), access);
          if (later != null && !preparesBarrier(node, later)) {
            nodes.remove(i);
          } else if (Contents.isTracked(access)) {
            overwritten.add(node.input(0), node.input(1), access, node);
          }
        } else if (node.op() == Op.LOAD) {
          overwritten.forgetRead(node);
        } else if (node.op().kind() == Op.Kind.EFFECT || node.op().kind() == Op.Kind.TERMINATOR) {
          overwritten.entries().clear();
        }
      }
    }
  }

  /** The barrier of an old object reads the slot, which may hold junk until the first store. */
  private static boolean preparesBarrier(Node store, Node later) {
    return later.immediate() > store.immediate() && store.input(0).op() != Op.ALLOCATE;
  }
}
