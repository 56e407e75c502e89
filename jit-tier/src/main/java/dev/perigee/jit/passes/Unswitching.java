package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.loops.InvariantMotion;
import dev.perigee.jit.loops.LoopRemarks;
import dev.perigee.jit.loops.LoopSize;
import dev.perigee.jit.loops.Remarks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes two loops of one that branches on an invariant, where that keeps guards in the loop. Mostly
 * the test is of an array's kind, in a function that has been given integers and floats alike. Each
 * copy then has one kind, and is as good as a loop that never saw another.
 */
final class Unswitching {
  private static final String WHAT = "make a copy of the loop for each outcome of a test";

  /** A loop ends in at most two to this power copies. */
  private static final int ROUNDS = 2;

  private static final int MAX_SIZE = 300;

  /** The nodes that may be copied in one graph. */
  private static final int BUDGET = 900;

  private static final double LEAST_TRIPS = 12;
  private static final double LEAST_SHARE = 0.5;
  private static final int MAX_DEPTH = 6;

  private final Graph graph;
  private final Remarks remarks;
  private int budget = BUDGET;

  private Unswitching(Graph graph, Remarks remarks) {
    this.graph = graph;
    this.remarks = remarks;
  }

  static boolean run(Graph graph, boolean speculate, Remarks remarks) {
    Unswitching pass = new Unswitching(graph, remarks);
    boolean changed = false;
    for (int round = 0; speculate && round < ROUNDS; round++) {
      List<Block> headers = pass.candidates();
      boolean copied = false;
      for (Block header : headers) {
        InvariantMotion.hoist(graph, header, remarks);
        copied |= pass.tryLoop(new Loops(graph, new Dominators(graph)).headedBy(header));
      }
      changed |= !headers.isEmpty();
      if (!copied) {
        break;
      }
      // Later tests of the same thing fold, and so do not pass for new ones.
      ControlFlow.run(graph);
      ValueNumbering.run(graph);
      ControlFlow.run(graph);
      PhiUnboxing.run(graph, true);
    }
    return changed;
  }

  private List<Block> candidates() {
    List<Block> headers = new ArrayList<>();
    for (Loop loop : new Loops(graph, new Dominators(graph)).all()) {
      if (LoopCopy.isPossible(loop)
          && LoopSize.of(loop) <= Math.min(MAX_SIZE, budget)
          && findTest(loop, MAX_DEPTH) != null
          && LoopSize.isLongWithoutCalls(loop, LEAST_TRIPS)) {
        headers.add(loop.header());
      }
    }
    return headers;
  }

  private boolean tryLoop(@Nullable Loop loop) {
    Node test = loop == null ? null : findTest(loop, 0);
    if (loop == null || test == null || LoopSize.of(loop) > budget) {
      return false;
    }
    budget -= LoopSize.of(loop);
    new LoopRemarks(remarks, loop).applied(test, WHAT);
    unswitch(loop, test);
    return true;
  }

  /** The condition of a hot branch to a guard, if at most so many steps make it of invariants. */
  private static @Nullable Node findTest(Loop loop, int steps) {
    for (Block block : loop.blocks()) {
      Node end = block.terminator();
      if (end.op() == Op.BRANCH
          && block.frequency() >= LEAST_SHARE * loop.header().frequency()
          && mayBeInvariant(end.input(0), loop, steps)
          && (isGuardedArm(block.successors().getFirst(), loop)
              || isGuardedArm(block.successors().getLast(), loop))) {
        return end.input(0);
      }
    }
    return null;
  }

  private static boolean mayBeInvariant(Node node, Loop loop, int steps) {
    if (!loop.contains(node.block())) {
      return true;
    }
    boolean may = steps > 0 && (node.op().kind() == Op.Kind.PURE || node.op() == Op.LOAD);
    for (int i = 0; may && i < node.inputCount(); i++) {
      may = mayBeInvariant(node.input(i), loop, steps - 1);
    }
    return may;
  }

  private static boolean isGuardedArm(Block arm, Loop loop) {
    for (Node node : loop.contains(arm) ? arm.nodes() : List.<Node>of()) {
      if (node.op() == Op.GUARD) {
        return true;
      }
    }
    return false;
  }

  /** The copy runs where the test holds, and the original where it does not. */
  private void unswitch(Loop loop, Node test) {
    Block header = loop.header();
    Block fork = Objects.requireNonNull(loop.preheader());
    int entry = header.predecessors().indexOf(fork);
    LoopCopy copy = new LoopCopy(graph, loop, loop.blocks(), 1);
    Block twin = copy.twin(header);
    Block holds = graph.newBlock(fork.frequency());
    Block fails = graph.newBlock(fork.frequency());
    List<Node> initial = new ArrayList<>();
    for (Node phi : header.phis()) {
      initial.add(phi.input(entry));
      copy.start(phi, twin.add(Edits.copy(graph, phi, phi.input(entry))));
    }
    copy.addStart(Op.CHECKPOINT, holds, initial);
    holds.add(graph.newNode(Op.JUMP, Type.VOID));
    holds.linkTo(twin);
    copy.copyBody(twin);
    List<Node> next = copy.nextValues();
    for (int i = 0; i < next.size(); i++) {
      twin.phis().get(i).addInput(next.get(i));
    }
    copy.enterFrom(fails, fork, initial);
    fork.nodes().removeLast();
    if (!fork.nodes().isEmpty() && fork.nodes().getLast().op() == Op.CHECKPOINT) {
      fork.nodes().removeLast();
    }
    fork.add(graph.newNode(Op.BRANCH, Type.VOID, test));
    fork.successors().clear();
    fork.linkTo(holds);
    fork.linkTo(fails);
    for (Block block : loop.blocks()) {
      if (block.terminator().op() == Op.BRANCH && block.terminator().input(0) == test) {
        copy.twin(block).terminator().setInput(0, graph.constant(1));
        block.terminator().setInput(0, graph.constant(0));
      }
    }
    copy.finish();
  }
}
