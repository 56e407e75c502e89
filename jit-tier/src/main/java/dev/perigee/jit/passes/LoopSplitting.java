package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.loops.LoopRemarks;
import dev.perigee.jit.loops.LoopSize;
import dev.perigee.jit.loops.Remarks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Takes the rare routines that write, such as the one that grows a table, out of an innermost loop.
 * A copy of the rest of the iteration follows them, and then starts the loop afresh.
 *
 * <pre>
 * loop: a; if rare then slow end; b      outer: loop: a; if rare then break end; b
 *                                               slow; b
 * </pre>
 *
 * <p>What only those routines change is then invariant in the loop, and can move out of it.
 */
final class LoopSplitting {
  private static final String WHAT = "take a rare path out of the loop";
  private static final int MAX_SIZE = 250;
  private static final int MAX_LOOPS = 4;
  private static final double LEAST_TRIPS = 32;
  private static final double RARE_SHARE = 1.0 / 16;

  private final Graph graph;
  private final Loop loop;
  private final List<Block> slow;

  private LoopSplitting(Graph graph, Loop loop, List<Block> slow) {
    this.graph = graph;
    this.loop = loop;
    this.slow = slow;
  }

  static boolean run(Graph graph, boolean speculate, Remarks remarks) {
    int split = 0;
    while (speculate && split < MAX_LOOPS && splitOne(graph, remarks)) {
      split++;
    }
    return split > 0;
  }

  private static boolean splitOne(Graph graph, Remarks remarks) {
    for (Loop loop : new Loops(graph, new Dominators(graph)).all()) {
      if (LoopCopy.isPossible(loop)
          && LoopSize.of(loop) <= MAX_SIZE
          && LoopSize.isLongWithoutCalls(loop, LEAST_TRIPS)) {
        List<Block> slow = slowBlocks(loop);
        if (!slow.isEmpty() && hasFastPath(loop, slow)) {
          new LoopRemarks(remarks, loop).applied(slow.getFirst().terminator(), WHAT);
          new LoopSplitting(graph, loop, slow).split();
          return true;
        }
      }
    }
    return false;
  }

  /** Those that call a routine that writes; none if any of them is not rare. */
  private static List<Block> slowBlocks(Loop loop) {
    List<Block> slow = new ArrayList<>();
    for (Block block : loop.blocks()) {
      if (writesByRoutine(block)) {
        if (block.frequency() >= RARE_SHARE * loop.header().frequency()) {
          return List.of();
        }
        slow.add(block);
      }
    }
    return slow;
  }

  private static boolean writesByRoutine(Block block) {
    for (Node node : block.nodes()) {
      if (node.op() == Op.CALL_ROUTINE && node.payload(Routine.class).writes() != 0) {
        return true;
      }
    }
    return false;
  }

  /** Frequencies are estimates, so even a block that seems rare may be on every path. */
  private static boolean hasFastPath(Loop loop, List<Block> slow) {
    BitSet fast = new BitSet();
    fast.set(loop.header().id());
    for (Block block : loop.blocks()) {
      for (Block to : fast.get(block.id()) ? block.successors() : List.<Block>of()) {
        fast.set(to.id(), !slow.contains(to));
      }
    }
    return fast.get(loop.latches().getFirst().id());
  }

  private void split() {
    Block header = loop.header();
    Block preheader = Objects.requireNonNull(loop.preheader());
    double rare = 0;
    for (Block block : slow) {
      rare += block.frequency();
    }
    LoopCopy copy = new LoopCopy(graph, loop, tail(), rare / header.frequency());
    Block again = graph.newBlock(rare);
    copy.copyBody(again);
    List<Node> next = copy.nextValues();
    // The routines may allocate, and the loop may yet lose its own poll.
    copy.addStart(Op.POLL, again, next);
    again.add(graph.newNode(Op.JUMP, Type.VOID));

    Block outer = graph.newBlock(preheader.frequency() + rare);
    int entry = header.predecessors().indexOf(preheader);
    List<Node> starts = new ArrayList<>();
    for (Node phi : header.phis()) {
      starts.add(outer.add(Edits.copy(graph, phi, phi.input(entry), next.get(starts.size()))));
    }
    copy.enterFrom(outer, preheader, starts);
    preheader.successors().clear();
    preheader.linkTo(outer);
    again.linkTo(outer);
    for (Block block : slow) {
      divert(block, copy.twin(block));
    }
    copy.finish();
  }

  /** The slow blocks and what follows them in an iteration. */
  private List<Block> tail() {
    List<Block> tail = new ArrayList<>();
    for (Block block : loop.blocks()) {
      if (slow.contains(block)
          || block != loop.header() && !Collections.disjoint(block.predecessors(), tail)) {
        tail.add(block);
      }
    }
    return tail;
  }

  /** Leads the loop's edges into a slow block to its twin instead. */
  private void divert(Block block, Block twin) {
    twin.setFrequency(block.frequency());
    for (Block from : List.copyOf(block.predecessors())) {
      int edge = block.predecessors().indexOf(from);
      for (int i = 0; i < block.phis().size(); i++) {
        twin.phis().get(i).addInput(block.phis().get(i).input(edge));
        block.phis().get(i).removeInput(edge);
      }
      block.predecessors().remove(edge);
      from.successors().set(from.successors().indexOf(block), twin);
      twin.predecessors().add(from);
    }
    for (Block from : List.copyOf(twin.predecessors())) {
      if (twin.predecessors().size() > 1 && from.successors().size() > 1) {
        Edits.split(graph, from, twin, Math.min(from.frequency(), twin.frequency()));
      }
    }
  }
}
