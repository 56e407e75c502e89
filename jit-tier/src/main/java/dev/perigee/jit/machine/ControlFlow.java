package dev.perigee.jit.machine;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.List;

/** Gives every edge a place for its moves: afterwards a branch leads only to plain blocks. */
final class ControlFlow {
  /** The least share of a branch that an edge is given, as estimates need not add up. */
  private static final double LEAST_SHARE = 0.002;

  private ControlFlow() {}

  static void prepare(Graph graph) {
    List<Block> order = Dominators.reversePostorder(graph);
    boolean[] reachable = new boolean[graph.blockCount()];
    for (Block block : order) {
      reachable[block.id()] = true;
    }
    for (Block block : order) {
      dropEdges(block, reachable);
    }
    for (Block block : order) {
      if (block.successors().size() == 2) {
        split(graph, block, 0);
        split(graph, block, 1);
      }
    }
  }

  private static void dropEdges(Block block, boolean[] reachable) {
    for (int i = block.predecessors().size() - 1; i >= 0; i--) {
      if (!reachable[block.predecessors().get(i).id()]) {
        block.predecessors().remove(i);
        for (Node phi : block.phis()) {
          phi.removeInput(i);
        }
      }
    }
  }

  private static void split(Graph graph, Block from, int index) {
    Block to = from.successors().get(index);
    if (to.predecessors().size() == 1 && to.phis().isEmpty()) {
      return;
    }
    Block other = from.successors().get(1 - index);
    double total = from.frequency();
    double rest = other.predecessors().size() == 1 ? total - other.frequency() : total / 2;
    Block edge = graph.newBlock(Math.min(to.frequency(), Math.max(rest, total * LEAST_SHARE)));
    edge.add(graph.newNode(Op.JUMP, Type.VOID));
    edge.predecessors().add(from);
    edge.successors().add(to);
    from.successors().set(index, edge);
    to.predecessors().set(to.predecessors().indexOf(from), edge);
  }
}
