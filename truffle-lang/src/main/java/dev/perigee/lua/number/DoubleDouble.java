package dev.perigee.lua.number;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;

/**
 * A number of about 104 bits, as the sum of two floats, from which the elementary functions derive
 * their constants and tables at first use.
 *
 * <p>Compiled code can have no instances. It works on a <i>head</i>, which is short enough to make
 * sums and products exact, and a small <i>tail</i>, by way of the static methods over primitives.
 */
record DoubleDouble(double high, double low) {
  /** The bytes of a head and a tail in a table. */
  static final int BYTES = 2 * Double.BYTES;

  /** Adding this rounds to an integer, which is then in the low bits of the sum. */
  static final double ROUNDER = 0x1.8p52;

  private static final double NEGLIGIBLE = 0x1p-106;

  static DoubleDouble of(double value) {
    return new DoubleDouble(value, 0);
  }

  static DoubleDouble ln2() {
    return oddSeries(1, 3, 1).times(of(2));
  }

  static DoubleDouble pi() {
    return oddSeries(1, 5, -1).times(of(16)).plus(oddSeries(1, 239, -1).times(of(-4)));
  }

  /** The sum of z^(2n+1) sign^n / (2n+1) for z = a / b: atanh z, or atan z if the sign is -1. */
  static DoubleDouble oddSeries(double a, double b, int sign) {
    DoubleDouble power = of(a).over(b);
    DoubleDouble ratio = of(sign * a * a).over(b * b);
    DoubleDouble sum = power;
    for (int n = 3; Math.abs(power.high * ratio.high) > NEGLIGIBLE; n += 2) {
      power = power.times(ratio);
      sum = sum.plus(power.over(n));
    }
    return sum;
  }

  DoubleDouble plus(DoubleDouble other) {
    double sum = high + other.high;
    double added = sum - high;
    return normalized(sum, high - (sum - added) + (other.high - added) + (low + other.low));
  }

  DoubleDouble times(DoubleDouble other) {
    double product = high * other.high;
    double error = Math.fma(high, other.high, -product);
    return normalized(product, error + (high * other.low + low * other.high));
  }

  DoubleDouble over(double divisor) {
    double quotient = high / divisor;
    return normalized(quotient, (Math.fma(-quotient, divisor, high) + low) / divisor);
  }

  DoubleDouble reciprocal() {
    return of(1).plus(of(-low / high)).over(high);
  }

  private static DoubleDouble normalized(double large, double small) {
    double sum = large + small;
    return new DoubleDouble(sum, large - sum + small);
  }

  /** What is left without a head. */
  double tail(double head) {
    return high - head + low;
  }

  /** Stores a head that is a multiple of the unit, and its tail. */
  void store(long table, long offset, double unit) {
    double head = Math.rint(high / unit) * unit;
    Memory.storeDouble(table, offset, head, Region.FIXED);
    Memory.storeDouble(table, offset + Double.BYTES, tail(head), Region.FIXED);
  }

  static double headAt(long table, long offset) {
    return Memory.loadDouble(table, offset, Region.FIXED);
  }

  static double tailAt(long table, long offset) {
    return Memory.loadDouble(table, offset + Double.BYTES, Region.FIXED);
  }

  /** The nearest multiple of a power of two, which is above 2^-51 of the value. */
  static double roundTo(double value, double unit) {
    return value + ROUNDER * unit - ROUNDER * unit;
  }

  /** The leading 26 bits. The product of two such is exact. */
  static double shorten(double value) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & -1L << 27);
  }
}
