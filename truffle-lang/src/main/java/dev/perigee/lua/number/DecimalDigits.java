package dev.perigee.lua.number;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounds the exact value of a double to decimal digits, ties to even. */
final class DecimalDigits {
  static final int FRACTION_BITS = 52;
  static final long FRACTION_MASK = (1L << FRACTION_BITS) - 1;

  private static final long TOO_WIDE = -1;
  private static final int LARGEST_POWER_OF_TEN = 18;
  private static final long[] POWERS_OF_FIVE = powersOfFive();

  private DecimalDigits() {}

  /** The digits of the integer nearest to {@code magnitude * 10^scale}. */
  static String scaled(double magnitude, int scale) {
    if (magnitude == 0) {
      return "0";
    }
    long rounded = scale >= 0 ? multiplied(magnitude, scale) : divided(magnitude, -scale);
    if (rounded != TOO_WIDE) {
      return Long.toString(rounded);
    }
    return new BigDecimal(magnitude)
        .setScale(scale, RoundingMode.HALF_EVEN)
        .unscaledValue()
        .toString();
  }

  /** As 10^n is 5^n * 2^n, the product is a 128-bit integer times a power of two. */
  private static long multiplied(double magnitude, int power) {
    int exponent = Math.getExponent(magnitude);
    // One bit more than the result is kept: the half.
    int shift = FRACTION_BITS - exponent - power - 1;
    if (power >= POWERS_OF_FIVE.length || shift >= 2 * Long.SIZE) {
      return TOO_WIDE;
    }
    long significand = (Double.doubleToRawLongBits(magnitude) & FRACTION_MASK) + FRACTION_MASK + 1;
    long high = Math.multiplyHigh(significand, POWERS_OF_FIVE[power]);
    long low = significand * POWERS_OF_FIVE[power];
    int width =
        high != 0
            ? 2 * Long.SIZE - Long.numberOfLeadingZeros(high)
            : Long.SIZE - Long.numberOfLeadingZeros(low);
    if (width - shift >= Long.SIZE) {
      return TOO_WIDE;
    }
    long halves;
    if (shift <= 0) {
      halves = low << -shift;
    } else if (shift < Long.SIZE) {
      halves = (high << (Long.SIZE - shift)) | (low >>> shift);
    } else {
      halves = high >>> (shift - Long.SIZE);
    }
    // The power of five is odd, so the product ends in as many zeros as the significand.
    return roundHalves(halves, Long.numberOfTrailingZeros(significand) < shift);
  }

  private static long divided(double magnitude, int power) {
    if (power > LARGEST_POWER_OF_TEN || magnitude >= 0x1p63) {
      return TOO_WIDE;
    }
    long whole = (long) magnitude;
    long half = POWERS_OF_FIVE[power] << (power - 1);
    return roundHalves(whole / half, whole % half != 0 || (double) whole != magnitude);
  }

  private static long roundHalves(long halves, boolean inexact) {
    long whole = halves >>> 1;
    return (halves & 1) != 0 && (inexact || (whole & 1) != 0) ? whole + 1 : whole;
  }

  private static long[] powersOfFive() {
    long[] powers = new long[28];
    powers[0] = 1;
    for (int i = 1; i < powers.length; i++) {
      powers[i] = powers[i - 1] * 5;
    }
    return powers;
  }
}
