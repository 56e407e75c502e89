package dev.perigee.jit.ir;

import org.jspecify.annotations.Nullable;

/** The signed integers from {@code low} to {@code high}, both included. */
public record Range(long low, long high) {
  public static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);
  public static final Range CONDITION = new Range(0, 1);

  public static Range unsigned(int bits) {
    return new Range(0, (1L << bits) - 1);
  }

  public static Range signed(int bits) {
    return new Range(-(1L << bits - 1), (1L << bits - 1) - 1);
  }

  public boolean isNonNegative() {
    return low >= 0;
  }

  public boolean isWithin(Range other) {
    return low >= other.low && high <= other.high;
  }

  public Range union(Range other) {
    return new Range(Math.min(low, other.low), Math.max(high, other.high));
  }

  /** Null if the ranges are disjoint. */
  public @Nullable Range intersect(Range other) {
    long newLow = Math.max(low, other.low);
    long newHigh = Math.min(high, other.high);
    return newLow <= newHigh ? new Range(newLow, newHigh) : null;
  }

  public Range plus(Range other) {
    return overflows(low, other.low) || overflows(high, other.high)
        ? ALL
        : new Range(low + other.low, high + other.high);
  }

  Range negated() {
    return low == Long.MIN_VALUE ? ALL : new Range(-high, -low);
  }

  public Range times(Range other) {
    if (magnitudeBits() + other.magnitudeBits() > Long.SIZE - 2) {
      return ALL;
    }
    return scaled(other.low).union(scaled(other.high));
  }

  /** Every member lies in [-2^bits, 2^bits). */
  int magnitudeBits() {
    return Long.SIZE - Long.numberOfLeadingZeros((low ^ low >> 63) | (high ^ high >> 63));
  }

  private Range scaled(long factor) {
    return new Range(Math.min(low * factor, high * factor), Math.max(low * factor, high * factor));
  }

  private static boolean overflows(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) < 0;
  }
}
