package dev.perigee.lua.number;

import static dev.perigee.lua.number.DoubleDouble.ROUNDER;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Memory;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;

/**
 * With x = k ln 2 / 256 + r, e^x is a power of two, times one of 256 tabulated roots, times a
 * Taylor polynomial in r.
 */
public final class Exponential {
  /** Within this, the result is a normal float. */
  static final double LIMIT = 708;

  /** Below this, it rounds to zero. */
  private static final double VANISHING = -746;

  private static final int INDEX_BITS = 8;
  private static final int STEPS = 1 << INDEX_BITS;
  private static final DoubleDouble STEP = DoubleDouble.ln2().over(STEPS);
  private static final double STEPS_PER_UNIT = 1 / STEP.high();

  /** It has 34 bits, and k has 18. */
  private static final double STEP_HEAD = DoubleDouble.roundTo(STEP.high(), 0x1p-42);

  private static final double STEP_TAIL = STEP.tail(STEP_HEAD);

  /** 2^(i/256). */
  static final long TABLE = tabulate();

  private Exponential() {}

  private static long tabulate() {
    DoubleDouble one = DoubleDouble.of(1);
    DoubleDouble root = one;
    for (int n = 10; n > 0; n--) {
      root = root.times(STEP).over(n).plus(one);
    }
    long table = Memory.allocateForever(STEPS * DoubleDouble.BYTES);
    DoubleDouble power = one;
    for (int i = 0; i < STEPS; i++) {
      power.store(table, i * DoubleDouble.BYTES, 0x1p-52);
      power = power.times(root);
    }
    return table;
  }

  /** e^x. */
  @Helper
  @Pure
  public static double exp(double x) {
    if (Math.abs(x) < LIMIT) {
      return ofSum(x, 0);
    }
    return x < VANISHING ? 0 : rare(x);
  }

  /** e^(head + tail), for a head within the limit and a tail below 0.002. */
  static double ofSum(double head, double tail) {
    double rounded = head * STEPS_PER_UNIT + ROUNDER;
    long bits = Double.doubleToRawLongBits(rounded);
    double k = rounded - ROUNDER;
    double r = head - k * STEP_HEAD - (k * STEP_TAIL - tail);
    double r2 = r * r;
    double growth = r + r2 * (0.5 + r * (1.0 / 6) + r2 * (1.0 / 24 + r * (1.0 / 120)));
    long entry = (bits & STEPS - 1) * DoubleDouble.BYTES;
    double root = DoubleDouble.headAt(TABLE, entry);
    double scale =
        Double.longBitsToDouble(
            (bits >> INDEX_BITS) + Double.MAX_EXPONENT << Arithmetic.FRACTION_BITS);
    return (root + (DoubleDouble.tailAt(TABLE, entry) + root * growth)) * scale;
  }

  @TruffleBoundary
  @Pure
  private static double rare(double x) {
    return Arithmetic.withNanOfC(Math.exp(x), x, x);
  }
}
