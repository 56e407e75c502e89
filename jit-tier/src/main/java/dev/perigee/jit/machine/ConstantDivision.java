package dev.perigee.jit.machine;

/** Truncating division by a constant as a multiplication by its reciprocal, or as shifts. */
final class ConstantDivision {
  private ConstantDivision() {}

  /** The dividend is a leaf, and the divisor is not zero. */
  static Tree quotient(Tree dividend, long divisor) {
    Tree quotient = byMagnitude(dividend, Math.abs(divisor));
    return divisor > 0 ? quotient : Tree.integer(Operator.SUBTRACT, Tree.constant(0), quotient);
  }

  private static Tree byMagnitude(Tree dividend, long magnitude) {
    if (magnitude == 1) {
      return dividend;
    }
    int log = Long.SIZE - Long.numberOfLeadingZeros(magnitude - 1);
    Tree sign = Tree.integer(Operator.SHIFT_RIGHT, dividend, Long.SIZE - 1);
    if (Long.bitCount(magnitude) == 1) {
      Tree rounding = Tree.integer(Operator.SHIFT_RIGHT_UNSIGNED, sign, Long.SIZE - log);
      return Tree.integer(
          Operator.SHIFT_RIGHT, Tree.integer(Operator.ADD, rounding, dividend), log);
    }
    // The reciprocal has its top bit set, so the signed product lacks one dividend.
    Tree high = Tree.integer(Operator.MULTIPLY_HIGH, dividend, reciprocal(magnitude, log));
    Tree sum = Tree.integer(Operator.ADD, high, dividend);
    return Tree.integer(Operator.SUBTRACT, Tree.integer(Operator.SHIFT_RIGHT, sum, log - 1), sign);
  }

  /** Two to the power {@code 63 + log}, divided by the magnitude and rounded up. */
  private static long reciprocal(long magnitude, int log) {
    long remainder = 1L << log - 1;
    long quotient = 0;
    for (int i = 0; i < Long.SIZE; i++) {
      remainder <<= 1;
      quotient <<= 1;
      if (Long.compareUnsigned(remainder, magnitude) >= 0) {
        remainder -= magnitude;
        quotient++;
      }
    }
    return quotient + 1;
  }
}
