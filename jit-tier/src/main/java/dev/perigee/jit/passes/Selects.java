package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.List;

/** Turns a small diamond whose sides are about equally likely into selects. */
final class Selects {
  private static final int MAX_NODES = 3;
  private static final int MAX_PHIS = 2;
  private static final double MIN_SHARE = 0.25;

  private Selects() {}

  static boolean run(Graph graph) {
    boolean changed = false;
    for (Block block : graph.blocks().reversed()) {
      if (block.terminator().op() == Op.BRANCH && isDiamond(block)) {
        convert(graph, block);
        changed = true;
      }
    }
    return changed;
  }

  private static boolean isDiamond(Block block) {
    Block left = block.successors().get(0);
    Block right = block.successors().get(1);
    if (!isCheap(left)
        || !isCheap(right)
        || left.successors().getFirst() != right.successors().getFirst()) {
      return false;
    }
    Block merge = left.successors().getFirst();
    int differing = 0;
    for (Node phi : merge.phis()) {
      if (phi.input(merge.predecessors().indexOf(left))
          != phi.input(merge.predecessors().indexOf(right))) {
        differing += phi.type() == Type.FLOAT ? MAX_PHIS + 1 : 1;
      }
    }
    return differing <= MAX_PHIS
        && left.nodes().size() + right.nodes().size() - 2 <= MAX_NODES
        && Math.min(left.frequency(), right.frequency())
            >= MIN_SHARE * Math.max(left.frequency(), right.frequency());
  }

  private static boolean isCheap(Block side) {
    for (Node node : side.nodes()) {
      switch (node.op()) {
        case ADD, SUBTRACT, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED, JUMP -> {}
        default -> {
          return false;
        }
      }
    }
    return side.predecessors().size() == 1;
  }

  private static void convert(Graph graph, Block block) {
    Node branch = block.nodes().removeLast();
    Block left = block.successors().get(0);
    Block right = block.successors().get(1);
    Block merge = left.successors().getFirst();
    for (Block side : List.of(left, right)) {
      while (side.nodes().size() > 1) {
        block.add(side.nodes().removeFirst());
      }
    }
    Builder builder = new Builder(graph);
    builder.setBlock(block);
    int leftEdge = merge.predecessors().indexOf(left);
    int rightEdge = merge.predecessors().indexOf(right);
    for (Node phi : merge.phis()) {
      phi.setInput(
          leftEdge,
          builder.pure(Op.SELECT, branch.input(0), phi.input(leftEdge), phi.input(rightEdge)));
    }
    block.add(branch).setInput(0, graph.constant(1));
    left.setFrequency(block.frequency());
  }
}
