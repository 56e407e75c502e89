package dev.perigee.lua.lib.math;

/** A float as a fraction, of magnitude in [0.5, 1), times a power of two. It compiles. */
final class FloatParts {
  private static final int FRACTION_BITS = 52;
  private static final long EXPONENT_MASK = 0x7FFL << FRACTION_BITS;
  private static final long EXPONENT_OF_HALF = 1022;

  /** Makes any subnormal number normal. */
  private static final double BOOST = 0x1p64;

  private static final int BOOST_EXPONENT = 64;

  private FloatParts() {}

  /** Zero, the infinities and NaN are their own fraction. */
  static double fraction(double value) {
    if (!hasParts(value)) {
      return value;
    }
    return Double.longBitsToDouble(
        normalBits(value) & ~EXPONENT_MASK | EXPONENT_OF_HALF << FRACTION_BITS);
  }

  static long exponent(double value) {
    if (!hasParts(value)) {
      return 0;
    }
    long exponent = ((normalBits(value) & EXPONENT_MASK) >>> FRACTION_BITS) - EXPONENT_OF_HALF;
    return isSubnormal(value) ? exponent - BOOST_EXPONENT : exponent;
  }

  private static boolean hasParts(double value) {
    return value != 0 && Math.abs(value) <= Double.MAX_VALUE;
  }

  private static boolean isSubnormal(double value) {
    return Math.abs(value) < Double.MIN_NORMAL;
  }

  private static long normalBits(double value) {
    return Double.doubleToRawLongBits(isSubnormal(value) ? value * BOOST : value);
  }
}
