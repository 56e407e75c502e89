package dev.perigee.lua.number;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;

/**
 * The numeric operations in which Lua differs from Java.
 *
 * <p>The JIT partially evaluates these methods, so outside the boundaries they neither allocate nor
 * throw, and only helpers loop.
 */
public final class Arithmetic {
  static final int FRACTION_BITS = Double.PRECISION - 1;
  static final long LEADING_BIT = 1L << FRACTION_BITS;

  private static final double TWO_TO_52 = 0x1p52;
  private static final double TWO_TO_63 = 0x1p63;

  /** What C's invalid operations yield on x86-64. Lua shows the sign, as "-nan". */
  private static final long INVALID_RESULT_BITS = 0xfff8_0000_0000_0000L;

  private Arithmetic() {}

  /** {@code a // b}, where {@code b} is not zero. */
  public static long floorDivide(long a, long b) {
    if (isPowerOfTwo(b)) {
      return a >> Long.SIZE - 1 - Long.numberOfLeadingZeros(b);
    }
    long quotient = a / b;
    if (b > 0) {
      return quotient + (a - quotient * b >> Long.SIZE - 1);
    }
    return (a ^ b) < 0 && quotient * b != a ? quotient - 1 : quotient;
  }

  /** {@code a // b}. */
  public static double floorDivide(double a, double b) {
    return Math.floor(a / b);
  }

  /** {@code a % b}, where {@code b} is not zero. */
  public static long modulo(long a, long b) {
    if (isPowerOfTwo(b)) {
      return a & b - 1;
    }
    long remainder = a % b;
    return remainder + (b > 0 ? remainder >> Long.SIZE - 1 & b : -remainder >> Long.SIZE - 1 & b);
  }

  /** For a constant divisor this folds, and the operation is left without a branch. */
  private static boolean isPowerOfTwo(long b) {
    return b > 0 && (b & b - 1) == 0;
  }

  /** {@code a % b}. */
  public static double modulo(double a, double b) {
    if (b >= 1 && Math.floor(b) == b && Math.abs(a) + b < TWO_TO_52) {
      // The multiples of b are exact here, so the quotient cannot round up to the next integer.
      double magnitude = Math.abs(a);
      double remainder = magnitude - Math.floor(magnitude / b) * b;
      if (a > 0) {
        return remainder;
      }
      return remainder == 0 ? a * 0.0 : b - remainder;
    }
    if (a >= 0 && a < b) {
      return a;
    }
    double remainder = truncatedRemainder(a, b);
    return (remainder > 0 && b < 0) || (remainder < 0 && b > 0) ? remainder + b : remainder;
  }

  /** {@code a ^ b}. */
  public static double power(double a, double b) {
    if (b == 2) {
      return a * a;
    }
    if (b == 0.5 && a > 0) {
      return Math.sqrt(a);
    }
    if (a == 2 && Math.floor(b) == b && Math.abs(b) < Double.MAX_EXPONENT) {
      return Double.longBitsToDouble((long) b + Double.MAX_EXPONENT << FRACTION_BITS);
    }
    return Logarithm.power(a, b);
  }

  /** {@code value << count}; a negative count shifts right. */
  public static long shiftLeft(long value, long count) {
    if ((count & -Long.SIZE) == 0) {
      return value << count;
    }
    return (-count & -Long.SIZE) == 0 ? value >>> -count : 0;
  }

  /** {@code value >> count}, filling with zeros; a negative count shifts left. */
  public static long shiftRight(long value, long count) {
    if ((count & -Long.SIZE) == 0) {
      return value >>> count;
    }
    return (-count & -Long.SIZE) == 0 ? value << -count : 0;
  }

  /** Whether {@code (long) value} is exact. */
  public static boolean isIntegral(double value) {
    return Math.floor(value) == value && value >= -TWO_TO_63 && value < TWO_TO_63;
  }

  // Rounding the integer keeps the order, so only a tie needs a second look. The float is then
  // whole, and fits a long unless it is 2^63.

  /** {@code a < b}, exactly. */
  public static boolean less(long a, double b) {
    return (double) a == b ? b == TWO_TO_63 || a < (long) b : (double) a < b;
  }

  /** {@code a < b}, exactly. */
  public static boolean less(double a, long b) {
    return a == (double) b ? a != TWO_TO_63 && (long) a < b : a < (double) b;
  }

  /** {@code a <= b}, exactly. */
  public static boolean lessEqual(long a, double b) {
    return (double) a == b ? b == TWO_TO_63 || a <= (long) b : (double) a < b;
  }

  /** {@code a <= b}, exactly. */
  public static boolean lessEqual(double a, long b) {
    return a == (double) b ? a != TWO_TO_63 && (long) a <= b : a < (double) b;
  }

  /** {@code a == b}, exactly. */
  public static boolean equal(long a, double b) {
    return (double) a == b && b != TWO_TO_63 && a == (long) b;
  }

  /** C's {@code fmod}, by long division of the significands. */
  @Helper
  @Pure
  public static double truncatedRemainder(double a, double b) {
    if (Math.abs(a) < Math.abs(b)) {
      return a;
    } else if (!(Math.abs(a) <= Double.MAX_VALUE && Math.abs(b) >= Double.MIN_NORMAL)) {
      return rareRemainder(a, b);
    }
    long bitsOfA = Double.doubleToRawLongBits(a) & Long.MAX_VALUE;
    long bitsOfB = Double.doubleToRawLongBits(b) & Long.MAX_VALUE;
    long divisor = significand(bitsOfB);
    long remainder = significand(bitsOfA);
    long places = (bitsOfA >> FRACTION_BITS) - (bitsOfB >> FRACTION_BITS);
    int room = Long.SIZE - 1 - Double.PRECISION;
    for (; places > room; places -= room) {
      remainder = (remainder << room) % divisor;
    }
    remainder = (remainder << places) % divisor;
    double scale = Double.longBitsToDouble(bitsOfB & -LEADING_BIT);
    return withSignOf(remainder / TWO_TO_52 * scale, a);
  }

  @TruffleBoundary
  @Pure
  private static double rareRemainder(double a, double b) {
    return withNanOfC(a % b, a, b);
  }

  /** The 53 bits of a normal float, as an integer. */
  static long significand(long bits) {
    return bits & LEADING_BIT - 1 | LEADING_BIT;
  }

  /** {@link Math#copySign} for a magnitude whose own sign is clear. */
  static double withSignOf(double magnitude, double model) {
    long sign = Double.doubleToRawLongBits(model) & Long.MIN_VALUE;
    return Double.longBitsToDouble(Double.doubleToRawLongBits(magnitude) | sign);
  }

  /** Gives a NaN result the sign that it has in C: an operand's, or else that of x86. */
  public static double withNanOfC(double result, double a, double b) {
    if (!Double.isNaN(result)) {
      return result;
    }
    if (Double.isNaN(a)) {
      return a;
    }
    return Double.isNaN(b) ? b : Double.longBitsToDouble(INVALID_RESULT_BITS);
  }
}
