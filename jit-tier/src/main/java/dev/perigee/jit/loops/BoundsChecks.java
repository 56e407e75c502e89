package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.scev.Comparison;
import dev.perigee.jit.scev.Facts;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes the guards on loop variables that {@link Facts} proves, and replaces a bounds guard on a
 * recurrence by guards on its first and last index before the loop.
 *
 * <p>Inner loops go first, so the guards made for one are candidates in the loop around it.
 */
public final class BoundsChecks {
  private static final String WHAT = "take a bounds check out of the loop";

  /** An exit that is taken less often than this, for each start of the loop, is as none. */
  private static final double RARE_EXIT = 0.001;

  /** Only this many of the latest spans are tried for a new check. */
  private static final int MAX_SPANS_SEARCHED = 16;

  private final LoopForest forest;
  private final Loop loop;
  private final boolean speculate;
  private final LoopRemarks remarks;
  private final ScalarEvolution evolution;
  private final Facts facts;
  private final Preheader preheader;
  private final @Nullable TripCount tripCount;

  private final List<IndexSpan> spans = new ArrayList<>();

  private BoundsChecks(LoopForest forest, Loop loop, boolean speculate, Remarks remarks) {
    this.forest = forest;
    this.loop = loop;
    this.speculate = speculate;
    this.remarks = new LoopRemarks(remarks, loop);
    evolution = forest.evolutions().of(loop);
    facts = evolution.facts();
    preheader = Preheader.of(forest.graph(), loop);
    tripCount = usualTripCount();
  }

  public static void run(Graph graph, boolean speculate, Remarks remarks) {
    if (graph.helper() != null) {
      return;
    }
    LoopForest forest = LoopForest.of(graph);
    for (Loop loop : forest.loops().all()) {
      if (speculate && !loop.children().isEmpty()) {
        InvariantMotion.hoistGuards(forest, loop);
      }
      new BoundsChecks(forest, loop, speculate, remarks).visit();
    }
  }

  /** The count of the only exit that is really taken. */
  private @Nullable TripCount usualTripCount() {
    List<Loop.Exit> exits = loop.exits();
    for (TripCount count : evolution.tripCounts()) {
      boolean alone = true;
      for (Loop.Exit exit : exits) {
        alone &= exit.from() == count.test() || isRare(exit);
      }
      if (alone) {
        return count;
      }
    }
    return null;
  }

  private boolean isRare(Loop.Exit exit) {
    double frequency = Math.min(exit.from().frequency(), exit.to().frequency());
    return frequency < RARE_EXIT * preheader.block().frequency();
  }

  private void visit() {
    for (Block block : loop.blocks()) {
      if (forest.loops().loopOf(block) != loop) {
        continue;
      }
      facts.learnEdgeInto(block);
      List<Node> nodes = block.nodes();
      int kept = 0;
      for (int i = 0; i < nodes.size(); i++) {
        Node node = nodes.get(i);
        if (node.op() != Op.GUARD || !tryToRemove(node, block)) {
          nodes.set(kept++, node);
        }
      }
      nodes.subList(kept, nodes.size()).clear();
    }
    if (tripCount != null && !spans.isEmpty()) {
      IndexSpan.guardAll(spans, tripCount, preheader, facts);
    }
  }

  private boolean tryToRemove(Node guard, Block block) {
    Comparison test = Comparison.of(guard);
    if (test == null) {
      return false;
    }
    Scev index = evolution.of(test.lesser());
    Scev limit = evolution.of(test.greater());
    boolean evolves = index instanceof Scev.Recurrence || limit instanceof Scev.Recurrence;
    if (evolves && facts.proves(test, block)) {
      remarks.applied(guard, "prove a check");
      if (!forest.alwaysRuns(block, loop) && !facts.proves(test, loop.header())) {
        markBranchesAbove(block);
      }
      return true;
    }
    if (test.node().op() == Op.BELOW && !index.isInvariantIn(loop)) {
      String objection = objectionTo(guard, block, index, limit);
      if (objection == null && tripCount != null) {
        boolean beforeTest = forest.dominators().dominates(block, tripCount.test());
        add(new IndexSpan(guard, (Scev.Recurrence) index, test.gap(), limit, beforeTest));
        remarks.applied(guard, WHAT);
        return true;
      }
      remarks.declined(guard, WHAT, objection != null ? objection : whyNoTripCount());
    }
    facts.learn(test, block);
    return false;
  }

  /** Tells later passes that the accesses in a block are safe only behind these branches. */
  private void markBranchesAbove(Block block) {
    for (Block other : loop.blocks()) {
      if (other.successors().size() == 2 && forest.dominators().dominates(other, block)) {
        other.terminator().setImmediate(1);
      }
    }
  }

  private String whyNoTripCount() {
    return evolution.tripCounts().isEmpty()
        ? "the trip count is unknown"
        : "the loop is also left by another exit";
  }

  private @Nullable String objectionTo(Node guard, Block block, Scev index, Scev limit) {
    if (!(index instanceof Scev.Recurrence)) {
      return "the index does not change by a fixed step";
    }
    if (!limit.isInvariantIn(loop)) {
      return "the length may change in the loop";
    }
    if (!facts.range(limit, preheader.block()).isNonNegative()) {
      return "the length may be negative";
    }
    if (!forest.alwaysRuns(block, loop)) {
      return "it does not run on every iteration";
    }
    if (guard.payload(Reason.class).action() == Reason.Action.KEEP) {
      return "it is expected to fail at times";
    }
    return preheader.objectionToGuards(speculate);
  }

  private void add(IndexSpan span) {
    for (int i = Math.max(0, spans.size() - MAX_SPANS_SEARCHED); i < spans.size(); i++) {
      if (spans.get(i).absorb(span)) {
        return;
      }
    }
    spans.add(span);
  }
}
