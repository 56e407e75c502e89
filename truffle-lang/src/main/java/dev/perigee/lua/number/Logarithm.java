package dev.perigee.lua.number;

import static dev.perigee.lua.number.Arithmetic.FRACTION_BITS;
import static dev.perigee.lua.number.Arithmetic.LEADING_BIT;
import static dev.perigee.lua.number.DoubleDouble.roundTo;
import static dev.perigee.lua.number.DoubleDouble.shorten;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;

/**
 * Logarithms, and powers by way of them.
 *
 * <p>With x = 2^e m, the leading bits of m choose an integer n from 256 to 512 such that r = m n /
 * 512 - 1 is below 2^-8, and therefore exact. Then ln x is e ln 2, plus the tabulated ln(512 / n),
 * plus a Taylor polynomial in r. On both sides of 1 the first two add up to exactly zero.
 */
public final class Logarithm {
  private static final long INFINITY_BITS = 0x7FFL << FRACTION_BITS;
  private static final int INDEX_BITS = 8;
  private static final int STEPS = 1 << INDEX_BITS;

  /** An entry is ln(512 / n), then n. */
  static final int ENTRY_BYTES = DoubleDouble.BYTES + Long.BYTES;

  /** Heads are multiples of this, so their sums are exact for every exponent. */
  private static final double UNIT = 0x1p-42;

  static final long TABLE = tabulate();

  private static final double LN2_HEAD = DoubleDouble.headAt(TABLE, STEPS * ENTRY_BYTES);
  private static final double LN2_TAIL = DoubleDouble.tailAt(TABLE, STEPS * ENTRY_BYTES);
  private static final DoubleDouble LN2 = DoubleDouble.ln2();
  private static final DoubleDouble LOG2_OF_E = LN2.reciprocal();

  /** Ten is 2^3 times 5/4, and ln(5/4) is 2 atanh(1/9). */
  private static final DoubleDouble LOG10_OF_E =
      LN2.times(DoubleDouble.of(1.5)).plus(DoubleDouble.oddSeries(1, 9, 1)).reciprocal().over(2);

  private Logarithm() {}

  private static long tabulate() {
    long table = Memory.allocateForever((STEPS + 1) * ENTRY_BYTES);
    DoubleDouble half = DoubleDouble.of(0);
    int n = 2 * STEPS;
    for (int i = 0; i <= STEPS; i++) {
      int next = (int) (2.0 * STEPS * STEPS / (STEPS + i) + 0.49); // Near ties go towards r = 0.
      if (next != n) {
        half = half.plus(DoubleDouble.oddSeries(n - next, n + next, 1));
        n = next;
      }
      half.plus(half).store(table, i * ENTRY_BYTES, UNIT);
      Memory.storeLong(table, i * ENTRY_BYTES + DoubleDouble.BYTES, n, Region.FIXED);
    }
    return table;
  }

  /** The natural logarithm. */
  @Helper
  @Pure
  public static double log(double x) {
    long bits = Double.doubleToRawLongBits(x);
    if (!isPositiveNormal(bits)) {
      return rare(x, 1, 0);
    }
    double head = coarseHead(bits);
    double r = reduced(bits);
    double r2 = r * r;
    double sum = head + r;
    double series = r * (1.0 / 3) - 0.5 + r2 * (r * 0.2 - 0.25 + r2 * (r * (1.0 / 7) - 1.0 / 6));
    return sum + (head - sum + r + coarseTail(bits) + r2 * series);
  }

  /** The logarithm to base 2. */
  @Helper
  @Pure
  public static double log2(double x) {
    return scaled(x, LOG2_OF_E.high(), LOG2_OF_E.low());
  }

  /** The logarithm to base 10. */
  @Helper
  @Pure
  public static double log10(double x) {
    return scaled(x, LOG10_OF_E.high(), LOG10_OF_E.low());
  }

  private static double scaled(double x, double high, double low) {
    long bits = Double.doubleToRawLongBits(x);
    return isPositiveNormal(bits) ? product(bits, high, low, false) : rare(x, high, low);
  }

  /** C's {@code pow}. */
  @Helper
  @Pure
  static double power(double a, double b) {
    long bits = Double.doubleToRawLongBits(a);
    if (isPositiveNormal(bits & Long.MAX_VALUE) && (bits > 0 || Math.floor(b) == b)) {
      double magnitude = product(bits & Long.MAX_VALUE, b, -0.0, true);
      if (magnitude > 0) {
        return bits > 0 || Math.floor(b / 2) == b / 2 ? magnitude : -magnitude;
      }
    }
    return bits == 0 && b > 0 ? 0 : rarePower(a, b);
  }

  /**
   * (high + low) ln x, to about 68 bits before it is rounded. With {@code raise}, e to that power
   * instead, or zero if that is out of range.
   */
  private static double product(long bits, double high, double low, boolean raise) {
    double r = reduced(bits);
    double r2 = r * r;
    double rough = roundTo(r, 0x1p-20);
    double exact = coarseHead(bits) - 0.5 * rough * rough;
    double series =
        r * -0.25 + 1.0 / 3 + r2 * (r * (-1.0 / 6) + 0.2) + r2 * r2 * (r * -0.125 + 1.0 / 7);
    double rest = coarseTail(bits) - 0.5 * (r - rough) * (r + rough) + r2 * r * series;
    double logHead = shorten(exact + r);
    double factorHead = shorten(high);
    double head = factorHead * logHead;
    double tail = (high - factorHead + low) * logHead + high * (exact - logHead + r + rest);
    if (!raise) {
      return head + tail;
    }
    return Math.abs(head) < Exponential.LIMIT ? Exponential.ofSum(head, tail) : 0;
  }

  private static boolean isPositiveNormal(long bits) {
    return Word.below(bits - LEADING_BIT, INFINITY_BITS - LEADING_BIT);
  }

  private static long entry(long bits) {
    int dropped = FRACTION_BITS - INDEX_BITS;
    return ((bits & LEADING_BIT - 1) + (1L << dropped - 1) >> dropped) * ENTRY_BYTES;
  }

  private static double reduced(long bits) {
    long n = Memory.loadLong(TABLE, entry(bits) + DoubleDouble.BYTES, Region.FIXED);
    return (Arithmetic.significand(bits) * n - (1L << 61)) * 0x1p-61;
  }

  private static double exponent(long bits) {
    return (bits >> FRACTION_BITS) - Double.MAX_EXPONENT;
  }

  private static double coarseHead(long bits) {
    return exponent(bits) * LN2_HEAD + DoubleDouble.headAt(TABLE, entry(bits));
  }

  private static double coarseTail(long bits) {
    return exponent(bits) * LN2_TAIL + DoubleDouble.tailAt(TABLE, entry(bits));
  }

  /** (high + low) ln x, for an x that is not positive and normal. */
  @TruffleBoundary
  @Pure
  private static double rare(double x, double high, double low) {
    if (x > 0 && x < Double.MIN_NORMAL) {
      // Boosted to be normal, with the exponent then set below the least that a float can have.
      long bits = Double.doubleToRawLongBits(x * 0x1p64) - (64L << FRACTION_BITS);
      return product(bits, high, low, false);
    }
    return Arithmetic.withNanOfC(Math.log(x), x, Double.NaN);
  }

  @TruffleBoundary
  @Pure
  private static double rarePower(double a, double b) {
    if (a == 1 || (a == -1 && Double.isInfinite(b))) {
      return 1; // As in C; Java answers NaN.
    }
    return Arithmetic.withNanOfC(Math.pow(a, b), a, b);
  }
}
