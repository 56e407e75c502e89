package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tidies the control-flow graph: turns branches to deoptimization into guards, folds constant
 * branches, drops unreachable blocks and redundant phis, and merges blocks in a line. It leaves the
 * empty block on each edge out of a branch, which carries that edge's frequency.
 */
final class ControlFlow {
  private final Graph graph;

  /** By block id: the deoptimization that is all that the block leads to. */
  private final @Nullable Node[] exits;

  private ControlFlow(Graph graph) {
    this.graph = graph;
    exits = new Node[graph.blockCount()];
  }

  static void run(Graph graph) {
    ControlFlow pass = new ControlFlow(graph);
    removeUnreachable(graph);
    pass.removeRedundantPhis();
    ArrayList<Block> blocks = graph.blocks();
    for (int i = blocks.size() - 1; i >= 0; i--) {
      pass.simplifyTerminator(blocks.get(i));
    }
    removeUnreachable(graph);
    pass.removeRedundantPhis();
    pass.mergeLines();
  }

  /** Leaves the list of blocks in reverse postorder. */
  static void removeUnreachable(Graph graph) {
    List<Block> order = Dominators.reversePostorder(graph);
    if (order.size() != graph.blocks().size()) {
      boolean[] reachable = new boolean[graph.blockCount()];
      for (Block block : order) {
        reachable[block.id()] = true;
      }
      for (Block block : graph.blocks()) {
        while (!reachable[block.id()] && !block.successors().isEmpty()) {
          Edits.removeEdge(block, block.successors().getLast());
        }
      }
    }
    graph.blocks().clear();
    graph.blocks().addAll(order);
  }

  private void removeRedundantPhis() {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Block block : graph.blocks()) {
        ArrayList<Node> phis = block.phis();
        for (int i = phis.size() - 1; i >= 0; i--) {
          Node only = onlyInput(phis.get(i));
          if (only != null) {
            phis.remove(i).replaceWith(only);
            changed = true;
          }
        }
      }
    }
  }

  private static @Nullable Node onlyInput(Node phi) {
    Node only = null;
    for (int i = 0; i < phi.inputCount(); i++) {
      Node input = phi.input(i);
      if (input != phi && input != only) {
        if (only != null) {
          return null;
        }
        only = input;
      }
    }
    return only;
  }

  private void simplifyTerminator(Block block) {
    if (block.terminator().op() == Op.BRANCH) {
      simplifyBranch(block, block.terminator());
    }
    Node end = block.terminator();
    Node exit = end.op() == Op.JUMP ? exits[block.successors().getFirst().id()] : end;
    if (exit != null && exit.op() == Op.DEOPTIMIZE && canBeSkipped(block, exit)) {
      exits[block.id()] = exit;
    }
  }

  private void simplifyBranch(Block block, Node branch) {
    while (branch.input(0).isNegation()) {
      branch.setInput(0, branch.input(0).input(0));
      Collections.reverse(block.successors());
    }
    Node condition = branch.input(0);
    Block whenTrue = block.successors().get(0);
    Block whenFalse = block.successors().get(1);
    Node trueExit = exits[whenTrue.id()];
    Node falseExit = exits[whenFalse.id()];
    if (condition.isConstant()) {
      Edits.keepOnly(graph, block, condition.immediate() != 0 ? whenTrue : whenFalse);
    } else if (trueExit != null && falseExit != null && areAlike(trueExit, falseExit)) {
      Edits.keepOnly(graph, block, whenTrue);
    } else if (trueExit != null || falseExit != null) {
      Node exit = falseExit != null ? falseExit : trueExit;
      Node guard = graph.newNode(Op.GUARD, Type.VOID, condition).setPoint(branch.point());
      guard.setPayload(exit.payload(Reason.class).replacing(branch));
      block.nodes().add(block.nodes().size() - 1, guard.setState(exit.state()));
      guard.setImmediate(falseExit != null ? 1 : 0).setBlock(block);
      Edits.keepOnly(graph, block, falseExit != null ? whenTrue : whenFalse);
    }
  }

  private static boolean areAlike(Node exit, Node other) {
    return exit.state() == other.state()
        && exit.payload(Reason.class).action() == other.payload(Reason.class).action();
  }

  /** Whether a block does nothing that its deoptimization needs. */
  private static boolean canBeSkipped(Block block, Node exit) {
    ArrayList<Node> nodes = block.nodes();
    for (int i = 0; i < nodes.size() - 1; i++) {
      Op op = nodes.get(i).op();
      if (op.kind() != Op.Kind.PURE && op != Op.LOAD) {
        return false;
      }
    }
    return nodes.size() == 1 && block.phis().isEmpty() || !needs(exit.state(), block);
  }

  private static boolean needs(@Nullable Node state, Block block) {
    for (Node frame = state; frame != null; frame = frame.state()) {
      for (int i = 0; i < frame.inputCount(); i++) {
        if (frame.input(i).block() == block || frame.input(i).op() == Op.VIRTUAL_OBJECT) {
          return true;
        }
      }
    }
    return false;
  }

  private void mergeLines() {
    ArrayList<Block> kept = new ArrayList<>();
    for (Block block : graph.blocks()) {
      if (block.nodes().isEmpty()) {
        continue;
      }
      kept.add(block);
      while (block.successors().size() == 1
          && block.successors().getFirst().predecessors().size() == 1) {
        absorb(block, block.successors().getFirst());
      }
    }
    graph.blocks().clear();
    graph.blocks().addAll(kept);
  }

  private static void absorb(Block block, Block next) {
    if (block.nodes().size() == 1 && !block.predecessors().isEmpty()) {
      block.setFrequency(Math.min(block.frequency(), next.frequency()));
    }
    block.nodes().removeLast();
    for (Node node : next.nodes()) {
      block.add(node);
    }
    next.nodes().clear();
    block.successors().clear();
    for (Block successor : next.successors()) {
      block.successors().add(successor);
      successor.predecessors().set(successor.predecessors().indexOf(next), block);
    }
  }
}
