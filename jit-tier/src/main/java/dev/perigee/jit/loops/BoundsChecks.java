package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Comparison;
import dev.perigee.jit.scev.Facts;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes the guards on loop variables that {@link Facts} proves, and replaces a bounds guard on a
 * recurrence by guards on its first and last index before the loop.
 *
 * <p>Those two cover the indices between them provided that the index travels less than 2^63 in
 * all, which is proven or else guarded too. Inner loops go first, so the guards made for one are
 * candidates in the loop around it.
 */
public final class BoundsChecks {
  private static final String WHAT = "take a bounds check out of the loop";

  /** An exit that is taken less often than this, for each start of the loop, is as none. */
  private static final double RARE_EXIT = 0.001;

  /** A step that is no constant, and the number of steps, must each stay under this. */
  private static final long MAX_FACTOR = 1L << 31;

  private final LoopForest forest;
  private final Loop loop;
  private final boolean speculate;
  private final Remarks remarks;
  private final ScalarEvolution evolution;
  private final Facts facts;
  private final Preheader preheader;
  private final @Nullable TripCount tripCount;

  /** The trip count, once it is built. */
  private @Nullable Scev passes;

  private BoundsChecks(LoopForest forest, Loop loop, boolean speculate, Remarks remarks) {
    this.forest = forest;
    this.loop = loop;
    this.speculate = speculate;
    this.remarks = remarks;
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
      return true;
    }
    if (test.node().op() == Op.BELOW && !index.isInvariantIn(loop)) {
      String objection = objectionTo(guard, block, index, limit);
      if (objection == null && tripCount != null) {
        hoist(new Check(guard, test.gap(), limit), (Scev.Recurrence) index, block, tripCount);
        remarks.applied(guard, WHAT);
        return true;
      }
      remarks.declined(guard, WHAT, objection != null ? objection : whyNoTripCount());
    }
    facts.learn(test, block);
    return false;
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
    return preheader.objectionTo(guard, speculate);
  }

  /** {@code index + gap <= limit}, unsigned, for any index. */
  private record Check(Node guard, int gap, Scev limit) {}

  private void hoist(Check check, Scev.Recurrence index, Block block, TripCount count) {
    if (passes == null) {
      if (!count.cannotWrap()) {
        require(count.noWrapTest(preheader), true, check.guard());
      }
      passes = count.passes(preheader);
    }
    Scev lastIteration = passes;
    Node runs = null;
    if (!forest.dominators().dominates(block, count.test())) {
      lastIteration = Algebra.add(passes, -1);
      Node total = Materializer.emit(preheader, passes);
      runs = count.passesAtLeastOnce() ? null : preheader.pure(Op.BELOW, constant(0), total);
    }
    require(check, index.start(), runs);
    require(check, index.at(lastIteration), runs);
    Range step = facts.range(index.step(), preheader.block());
    long mostSteps = MAX_FACTOR - 1;
    if (step.isWithin(new Range(-MAX_FACTOR, MAX_FACTOR))) {
      mostSteps = (Long.MAX_VALUE - 1) / Math.max(1, Math.max(-step.low(), step.high()));
    } else {
      Check small = new Check(check.guard(), 1, new Scev.Constant(2 * MAX_FACTOR));
      require(small, Algebra.add(index.step(), MAX_FACTOR), runs);
    }
    if (!count.isAtMost(mostSteps)) {
      require(new Check(check.guard(), 1, new Scev.Constant(mostSteps + 1)), passes, null);
    }
  }

  /** Guards the check for one index, if {@code runs} is true or null. */
  private void require(Check check, Scev index, @Nullable Node runs) {
    if (facts.provesUnsigned(index, check.gap(), check.limit(), preheader.block())) {
      return;
    }
    boolean strict = check.gap() == 1;
    Node below =
        strict
            ? Materializer.binary(preheader, Op.BELOW, index, check.limit())
            : Materializer.binary(preheader, Op.BELOW, check.limit(), index);
    if (runs == null) {
      require(below, strict, check.guard());
    } else {
      Node fails = preheader.pure(Op.AND, runs, strict ? preheader.not(below) : below);
      require(fails, false, check.guard());
    }
  }

  private void require(Node condition, boolean expected, Node original) {
    facts.learn(Comparison.of(preheader.guard(condition, expected, original)), preheader.block());
  }

  private Node constant(long value) {
    return forest.graph().constant(value);
  }
}
