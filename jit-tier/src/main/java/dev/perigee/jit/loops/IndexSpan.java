package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Comparison;
import dev.perigee.jit.scev.Facts;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The indices that a loop checks against one length, {@code index + gap <= length} unsigned, where
 * each is one recurrence plus a constant, as in {@code a[i - 1] + a[i + 1]}.
 *
 * <p>Checks of the lowest and the highest cover all between them, provided that the way from one to
 * the other is shorter than 2^63 and so cannot wrap. That is proven, or else guarded too.
 */
final class IndexSpan {
  /** Limits a step that is no constant, the number of such steps, and the width of a span. */
  private static final long SMALL = 1L << 31;

  private final Node original;
  private final Scev.Recurrence index;
  private final int gap;
  private final Scev length;
  private final boolean beforeTest;

  /** The least and the greatest constant that is added to the index. */
  private long below;

  private long above;

  /** A check that comes after the exit test runs once less than one before it, maybe never. */
  IndexSpan(Node original, Scev.Recurrence index, int gap, Scev length, boolean beforeTest) {
    this.original = original;
    this.index = index;
    this.gap = gap;
    this.length = length;
    this.beforeTest = beforeTest;
  }

  static void guardAll(List<IndexSpan> spans, TripCount count, Preheader preheader, Facts facts) {
    Guards guards = new Guards(preheader, facts);
    if (!count.cannotWrap()) {
      guards.add(count.noWrapTest(preheader), true, spans.getFirst().original);
    }
    Scev passes = count.passes(preheader);
    for (IndexSpan span : spans) {
      span.guard(count, passes, guards);
    }
  }

  /** Widens this span to cover a single check, if it can. */
  boolean absorb(IndexSpan other) {
    if (gap == other.gap
        && beforeTest == other.beforeTest
        && index.step() instanceof Scev.Constant
        && Algebra.same(length, other.length)
        && Algebra.subtract(other.index, index) instanceof Scev.Constant distance
        && distance.value() > -SMALL
        && distance.value() < SMALL) {
      below = Math.min(below, distance.value());
      above = Math.max(above, distance.value());
      return true;
    }
    return false;
  }

  private void guard(TripCount count, Scev passes, Guards guards) {
    Preheader at = guards.preheader;
    Node runs =
        beforeTest || count.passesAtLeastOnce()
            ? null
            : Materializer.binary(at, Op.BELOW, Algebra.ZERO, passes);
    Range step = guards.facts.range(index.step(), at.block());
    boolean rising = step.isNonNegative();
    Scev first = Algebra.add(index.start(), rising ? below : above);
    Scev last = index.at(beforeTest ? passes : Algebra.add(passes, -1));
    guards.require(first, gap, length, runs, original);
    guards.require(Algebra.add(last, rising ? above : below), gap, length, runs, original);
    long largestStep = SMALL;
    if (step.isWithin(new Range(-SMALL, SMALL))) {
      largestStep = Math.max(1, Math.max(-step.low(), step.high()));
    } else {
      Scev biased = Algebra.add(index.step(), SMALL);
      guards.require(biased, 0, new Scev.Constant(2 * SMALL), runs, original);
    }
    long mostSteps = (Long.MAX_VALUE - (above - below)) / largestStep;
    if (!count.isAtMost(mostSteps)) {
      guards.require(passes, 0, new Scev.Constant(mostSteps), null, original);
    }
  }

  /** Adds the guards that do not follow from what is known, earlier ones included. */
  private record Guards(Preheader preheader, Facts facts) {
    /** Guards {@code value + gap <= limit}, unsigned, unless {@code runs} is given and false. */
    void require(Scev value, int gap, Scev limit, @Nullable Node runs, Node original) {
      if (facts.provesUnsigned(value, gap, limit, preheader.block())) {
        return;
      }
      boolean strict = gap == 1;
      Node below =
          Materializer.binary(preheader, Op.BELOW, strict ? value : limit, strict ? limit : value);
      if (runs == null) {
        add(below, strict, original);
      } else {
        add(preheader.pure(Op.AND, runs, strict ? preheader.not(below) : below), false, original);
      }
    }

    void add(Node condition, boolean expected, Node original) {
      facts.learn(Comparison.of(preheader.guard(condition, expected, original)), preheader.block());
    }
  }
}
