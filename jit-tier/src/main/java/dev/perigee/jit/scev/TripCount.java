package dev.perigee.jit.scev;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import org.jspecify.annotations.Nullable;

/**
 * How often an exit test passes before it fails, unless the loop is left another way. What comes
 * after the test runs that many times, and what comes before it once more, so top-tested and
 * bottom-tested loops are alike.
 *
 * <p>The counter fails the test on or before {@code limit + overshoot}. If that sum overflows, the
 * counter may wrap instead, as may one that must equal its limit. Then nothing here holds: see
 * {@link #cannotWrap} and {@link #noWrapTest}.
 */
public final class TripCount {
  private final ScalarEvolution evolution;
  private final Block test;
  private final Comparison stay;
  private final Node counter;
  private final Scev start;
  private final long step;
  private final Scev limit;

  /** Has the sign of the step, or is zero. */
  private final long overshoot;

  private TripCount(
      ScalarEvolution evolution, Block test, Comparison stay, Node counter, Scev.Recurrence form) {
    this.evolution = evolution;
    this.test = test;
    this.stay = stay;
    this.counter = counter;
    start = form.start();
    step = ((Scev.Constant) form.step()).value();
    limit = evolution.of(stay.node().input(stay.node().input(0) == counter ? 1 : 0));
    overshoot = mustHit() ? 0 : stay.answer() ? step - Long.signum(step) : step;
  }

  static @Nullable TripCount find(ScalarEvolution evolution, Block test) {
    boolean staysOnTrue = evolution.loop().contains(test.successors().getFirst());
    Comparison stay = Comparison.of(test.terminator().input(0), staysOnTrue);
    for (int side = 0; stay != null && side < 2; side++) {
      Node counter = stay.node().input(side);
      Scev form = evolution.of(counter);
      Range exact = Range.ALL;
      if (form instanceof Scev.SignExtend extension) {
        form = extension.value();
        exact = Range.signed(extension.bits());
      } else if (form instanceof Scev.ZeroExtend extension) {
        form = extension.value();
        exact = Range.unsigned(extension.bits());
      }
      if (form instanceof Scev.Recurrence recurrence
          && recurrence.step() instanceof Scev.Constant step
          && step.value() != Long.MIN_VALUE) {
        TripCount count = new TripCount(evolution, test, stay, counter, recurrence);
        if (count.limit.isInvariantIn(evolution.loop()) && count.isSound(exact)) {
          return count;
        }
      }
    }
    return null;
  }

  /** Within {@code exact}, the recurrence is the value that is compared. */
  private boolean isSound(Range exact) {
    boolean approaches = (step > 0 ? stay.lesser() : stay.greater()) == counter;
    boolean actsSigned =
        switch (stay.node().op()) {
          case LESS -> approaches;
          case BELOW -> approaches && staysWithin(new Range(0, Long.MAX_VALUE));
          default -> !stay.answer();
        };
    return actsSigned && (Range.ALL.isWithin(exact) || staysWithin(exact));
  }

  /** Whether only the limit itself ends the loop, as in {@code until i == 0}. */
  private boolean mustHit() {
    return stay.node().op() == Op.EQUAL;
  }

  private boolean staysWithin(Range range) {
    Range furthest = range(limit).plus(new Range(overshoot, overshoot));
    return range(start).union(range(limit)).union(furthest).isWithin(range);
  }

  /** The block that ends in the test. */
  public Block test() {
    return test;
  }

  /** The comparison, with the answer that stays in the loop. */
  public Comparison stay() {
    return stay;
  }

  public boolean cannotWrap() {
    if (mustHit()) {
      return Math.abs(step) == 1 && startsInReach();
    }
    return step > 0
        ? range(limit).high() <= Long.MAX_VALUE - overshoot
        : range(limit).low() >= Long.MIN_VALUE - overshoot;
  }

  /** A condition that does for {@link #cannotWrap} at run time, where that is false. */
  public Node noWrapTest(Builder at) {
    if (mustHit()) {
      // A counter that starts beyond the limit has no passes, and so misses it too.
      Scev last = Algebra.add(start, Algebra.multiply(passes(at), step));
      return Materializer.binary(at, Op.EQUAL, last, limit);
    }
    Scev firstUnsafe = new Scev.Constant(Long.MIN_VALUE - overshoot - (step > 0 ? 0 : 1));
    return step > 0
        ? Materializer.binary(at, Op.LESS, limit, firstUnsafe)
        : Materializer.binary(at, Op.LESS, firstUnsafe, limit);
  }

  /** The count, unsigned. What no form can express, a division or a choice, is built at once. */
  public Scev passes(Builder at) {
    Scev furthest = Algebra.add(limit, overshoot);
    Scev low = step > 0 ? start : furthest;
    Scev high = step > 0 ? furthest : start;
    Scev count = Algebra.subtract(high, low);
    if (Math.abs(step) != 1) {
      count = Algebra.leaf(divideUnsigned(at, Materializer.emit(at, count), Math.abs(step)));
    }
    if (startsInReach()) {
      return count;
    }
    Node beyond = Materializer.binary(at, Op.LESS, high, low);
    Node zero = at.graph().constant(0);
    return Algebra.leaf(at.pure(Op.SELECT, beyond, zero, Materializer.emit(at, count)));
  }

  public boolean passesAtLeastOnce() {
    return startsBefore(Math.abs(step - overshoot));
  }

  /** Whether the count is known to be at most {@code bound}, which is not negative. */
  public boolean isAtMost(long bound) {
    return Long.compareUnsigned(mostPasses(), bound) <= 0;
  }

  /** Unsigned. */
  public long mostPasses() {
    long low = step > 0 ? range(start).low() : range(limit).low();
    long high = step > 0 ? range(limit).high() : range(start).high();
    if (step > 0) {
      high = Math.min(high, Long.MAX_VALUE - overshoot) + overshoot;
    } else {
      low = Math.max(low, Long.MIN_VALUE - overshoot) + overshoot;
    }
    return high < low ? 0 : Long.divideUnsigned(high - low, Math.abs(step));
  }

  /** Tells this loop, or one inside it, between which bounds the counter stays. */
  void boundCounter(ScalarEvolution view, Block from) {
    Scev value = view.of(counter);
    view.facts().learn(step > 0 ? start : value, 0, step > 0 ? value : start, from);
    if (startsInReach()) {
      long gap = -Math.abs(overshoot);
      view.facts().learn(step > 0 ? value : limit, gap, step > 0 ? limit : value, from);
    }
  }

  /** Whether the counter is known not to start beyond {@code limit + overshoot}. */
  private boolean startsInReach() {
    return startsBefore(-Math.abs(overshoot));
  }

  private boolean startsBefore(long gap) {
    Block entry = evolution.preheader();
    return step > 0
        ? evolution.facts().proves(start, gap, limit, entry)
        : evolution.facts().proves(limit, gap, start, entry);
  }

  private Range range(Scev form) {
    return evolution.facts().range(form, evolution.preheader());
  }

  /** The IR's division is signed: divide half the dividend, double, and correct by one. */
  private static Node divideUnsigned(Builder at, Node dividend, long by) {
    if (Long.bitCount(by) == 1) {
      Node bits = at.graph().constant(Long.numberOfTrailingZeros(by));
      return at.pure(Op.SHIFT_RIGHT_UNSIGNED, dividend, bits);
    }
    Node one = at.graph().constant(1);
    Node divisor = at.graph().constant(by);
    Node half = at.pure(Op.SHIFT_RIGHT_UNSIGNED, dividend, one);
    Node estimate = at.pure(Op.SHIFT_LEFT, at.pure(Op.DIVIDE, half, divisor), one);
    Node rest = at.pure(Op.SUBTRACT, dividend, at.pure(Op.MULTIPLY, estimate, divisor));
    return at.pure(Op.ADD, estimate, at.not(at.pure(Op.BELOW, rest, divisor)));
  }
}
