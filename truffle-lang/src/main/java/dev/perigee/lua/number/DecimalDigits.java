package dev.perigee.lua.number;

import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Rounds the exact value of a double to decimal digits, ties to even. Its public methods compile,
 * and cover what fits a long.
 */
public final class DecimalDigits {
  /** Stands for a result that needs more digits than a long has, or an exponent. */
  public static final long TOO_WIDE = -1;

  /** Integers of this many digits, and the powers of ten up to it, are exact as doubles. */
  public static final int EXACT_DIGITS = 15;

  /** The smallest exponent that {@code %g} does not write. */
  static final int SMALLEST_PLAIN_EXPONENT = -4;

  private static final int LARGEST_POWER_OF_TEN = 18;
  private static final int LARGEST_POWER_OF_FIVE = 27;

  private DecimalDigits() {}

  /** The digits of the integer nearest to {@code magnitude * 10^scale}. */
  static String scaled(double magnitude, int scale) {
    long rounded = scale >= 0 ? rounded(magnitude, scale) : divided(magnitude, -scale);
    if (rounded != TOO_WIDE) {
      return Long.toString(rounded);
    }
    return new BigDecimal(magnitude)
        .setScale(scale, RoundingMode.HALF_EVEN)
        .unscaledValue()
        .toString();
  }

  /** The places that {@code %g} writes after the point, with no zero at the end. */
  @Helper
  @Pure
  public static long placesToShow(double magnitude, long significant) {
    if (significant > LARGEST_POWER_OF_TEN || !(magnitude < powerOfTen(significant))) {
      return TOO_WIDE;
    } else if (Math.floor(magnitude) == magnitude) {
      return 0;
    }
    // The doubles nearest to 0.1, 0.01, 0.001 and 0.0001 lie above them, so the tests are exact.
    long places = significant - 1;
    for (double bound = 10; magnitude >= bound; bound *= 10) {
      places--;
    }
    for (double scale = 1; magnitude < 1 / scale; scale *= 10) {
      if (++places >= significant - SMALLEST_PLAIN_EXPONENT) {
        return TOO_WIDE;
      }
    }
    long digits = rounded(magnitude, places);
    if (places == 0 && digits == powerOfTen(significant)) {
      return TOO_WIDE;
    }
    for (; places > 0 && digits % 10 == 0; places--) {
      digits /= 10;
    }
    return places;
  }

  /**
   * The integer nearest to {@code magnitude * 10^power}. As 10^n is 5^n * 2^n, the product is a
   * 128-bit integer times a power of two.
   */
  @Helper
  @Pure
  public static long rounded(double magnitude, long power) {
    if (magnitude == 0) {
      return 0;
    }
    int exponent = Math.getExponent(magnitude);
    // One bit more than the result is kept: the half.
    int shift = Arithmetic.FRACTION_BITS - exponent - (int) power - 1;
    if (power > LARGEST_POWER_OF_FIVE || shift >= 2 * Long.SIZE) {
      return TOO_WIDE;
    }
    long significand = Arithmetic.significand(Double.doubleToRawLongBits(magnitude));
    long factor = powerOfFive(power);
    long high = Math.multiplyHigh(significand, factor);
    long low = significand * factor;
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
    return roundHalves(
        halves, Long.SIZE - Long.numberOfLeadingZeros(significand & -significand) <= shift);
  }

  private static long divided(double magnitude, int power) {
    if (power > LARGEST_POWER_OF_TEN || magnitude >= 0x1p63) {
      return TOO_WIDE;
    }
    long whole = (long) magnitude;
    long half = powerOfFive(power) << (power - 1);
    return roundHalves(whole / half, whole % half != 0 || (double) whole != magnitude);
  }

  private static long roundHalves(long halves, boolean inexact) {
    long whole = halves >>> 1;
    return (halves & 1) != 0 && (inexact || (whole & 1) != 0) ? whole + 1 : whole;
  }

  /** Of an exponent up to 18. */
  public static long powerOfTen(long exponent) {
    return powerOfFive(exponent) << exponent;
  }

  private static long powerOfFive(long exponent) {
    long power = 1;
    long square = 5;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      power *= (rest & 1) * (square - 1) + 1;
      square *= square;
    }
    return power;
  }
}
