package dev.perigee.lua.number;

import static dev.perigee.lua.number.DoubleDouble.ROUNDER;
import static dev.perigee.lua.number.DoubleDouble.headAt;
import static dev.perigee.lua.number.DoubleDouble.roundTo;
import static dev.perigee.lua.number.DoubleDouble.shorten;
import static dev.perigee.lua.number.DoubleDouble.tailAt;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Memory;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;

/**
 * With x = a + r, where a is a multiple of 1/256 of a turn, sin x = sin a cos r + cos a sin r. One
 * table of sines covers the whole turn, so nothing branches on the quadrant, and a cosine is the
 * sine a quarter further on.
 */
public final class Trigonometry {
  private static final int STEPS = 256;
  private static final int QUARTER = STEPS / 4;
  private static final DoubleDouble STEP = DoubleDouble.pi().over(STEPS / 2);
  private static final double STEPS_PER_RADIAN = 1 / STEP.high();

  // The step in three parts. The first two have 20 bits, and below the limit a count has 33.
  private static final double STEP_HEAD = roundTo(STEP.high(), 0x1p-25);
  private static final double STEP_MIDDLE = roundTo(STEP.tail(STEP_HEAD), 0x1p-46);
  private static final double STEP_TAIL = STEP.tail(STEP_HEAD + STEP_MIDDLE);
  private static final double LIMIT = 2e8;

  /** The heads of sines and of r are multiples of this, so that sin a + r cos a is exact. */
  private static final double UNIT = 0x1p-26;

  /** Below this, two terms of the series are enough. */
  private static final double SMALL = 0x1p-17;

  static final long TABLE = tabulate();

  private Trigonometry() {}

  private static long tabulate() {
    DoubleDouble minusSquare = STEP.times(STEP).over(-1);
    DoubleDouble one = DoubleDouble.of(1);
    DoubleDouble stepSine = one;
    DoubleDouble stepCosine = one;
    for (int n = 14; n > 0; n -= 2) {
      stepSine = stepSine.times(minusSquare).over(n * (n + 1)).plus(one);
      stepCosine = stepCosine.times(minusSquare).over(n * (n - 1)).plus(one);
    }
    stepSine = stepSine.times(STEP);
    long table = Memory.allocateForever(STEPS * DoubleDouble.BYTES);
    DoubleDouble sine = DoubleDouble.of(0);
    DoubleDouble cosine = one;
    for (int i = 0; i < QUARTER; i++) {
      DoubleDouble minusSine = sine.over(-1);
      sine.store(table, entry(i), UNIT);
      cosine.store(table, entry(i + QUARTER), UNIT);
      minusSine.store(table, entry(i + 2 * QUARTER), UNIT);
      cosine.over(-1).store(table, entry(i + 3 * QUARTER), UNIT);
      sine = sine.times(stepCosine).plus(cosine.times(stepSine));
      cosine = cosine.times(stepCosine).plus(minusSine.times(stepSine));
    }
    return table;
  }

  /** The sine. */
  @Helper
  @Pure
  public static double sin(double x) {
    double sine = head(x, 0) + tail(x, 0);
    if (isAccurate(sine, x)) {
      return sine;
    } else if (Math.abs(x) < SMALL) {
      return x == 0 ? x : x - x * x * x * (1.0 / 6);
    }
    return rareSin(x);
  }

  /** The cosine. */
  @Helper
  @Pure
  public static double cos(double x) {
    double cosine = head(x, QUARTER) + tail(x, QUARTER);
    return isAccurate(cosine, x) ? cosine : rareCos(x);
  }

  /** The tangent. */
  @Helper
  @Pure
  public static double tan(double x) {
    double sineHead = head(x, 0);
    double sineTail = tail(x, 0);
    double cosineHead = head(x, QUARTER);
    double cosineTail = tail(x, QUARTER);
    double sine = sineHead + sineTail;
    double cosine = cosineHead + cosineTail;
    if (!isAccurate(sine * cosine, x)) {
      return x == 0 ? x : rareTan(x);
    }
    double inverse = 1 / cosine;
    double quotient = shorten(sine * inverse);
    double divisor = shorten(cosine);
    double divisorTail = cosineHead - divisor + cosineTail;
    return quotient + (sineHead - quotient * divisor + sineTail - quotient * divisorTail) * inverse;
  }

  /** The absolute error is about 2^-79 + 2^-92 x, which is too much right beside a zero. */
  private static boolean isAccurate(double result, double x) {
    return Math.abs(x) < LIMIT && Math.abs(result) > Math.abs(x) * 0x1p-31 + SMALL / 2;
  }

  /** The exact part of the sine of an angle that is some steps ahead of x. */
  private static double head(double x, int ahead) {
    long step = Double.doubleToRawLongBits(roundedSteps(x)) + ahead;
    double rough = roundTo(reducedHead(x) - excess(x), UNIT);
    return headAt(TABLE, entry(step)) + headAt(TABLE, entry(step + QUARTER)) * rough;
  }

  /** The rest of it. What the two have in common is computed once when they are compiled. */
  private static double tail(double x, int ahead) {
    long step = Double.doubleToRawLongBits(roundedSteps(x)) + ahead;
    double sineTail = tailAt(TABLE, entry(step));
    double sine = headAt(TABLE, entry(step)) + sineTail;
    double cosineHead = headAt(TABLE, entry(step + QUARTER));
    double cosineTail = tailAt(TABLE, entry(step + QUARTER));
    double r = reducedHead(x) - excess(x);
    double fine = reducedHead(x) - roundTo(r, UNIT) - excess(x);
    double r2 = r * r;
    double even = sine * (r2 * (1.0 / 24 - r2 * (1.0 / 720)) - 0.5);
    double odd = (cosineHead + cosineTail) * r * (r2 * (1.0 / 120 - r2 * (1.0 / 5040)) - 1.0 / 6);
    return sineTail + cosineTail * r + cosineHead * fine + r2 * (even + odd);
  }

  private static double roundedSteps(double x) {
    return x * STEPS_PER_RADIAN + ROUNDER;
  }

  /** Exactly r plus the excess. */
  private static double reducedHead(double x) {
    double steps = roundedSteps(x) - ROUNDER;
    return x - steps * STEP_HEAD - steps * STEP_MIDDLE;
  }

  private static double excess(double x) {
    return (roundedSteps(x) - ROUNDER) * STEP_TAIL;
  }

  private static long entry(long step) {
    return (step & STEPS - 1) * DoubleDouble.BYTES;
  }

  @TruffleBoundary
  @Pure
  private static double rareSin(double x) {
    return Arithmetic.withNanOfC(Math.sin(x), x, x);
  }

  @TruffleBoundary
  @Pure
  private static double rareCos(double x) {
    return Arithmetic.withNanOfC(Math.cos(x), x, x);
  }

  @TruffleBoundary
  @Pure
  private static double rareTan(double x) {
    return Arithmetic.withNanOfC(Math.tan(x), x, x);
  }
}
