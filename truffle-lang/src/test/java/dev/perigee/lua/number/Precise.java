package dev.perigee.lua.number;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.MathContext;

/** The elementary functions to about 40 digits, by other methods than those under test. */
final class Precise {
  static final MathContext DIGITS = new MathContext(50);
  private static final BigDecimal NEGLIGIBLE = new BigDecimal("1e-48");

  /** The root of the sine near 3, as the fixed point of x + sin x. */
  static final BigDecimal PI = of(Math.PI).add(series(of(Math.PI), 1, 2));

  private Precise() {}

  static BigDecimal of(double x) {
    return new BigDecimal(x, DIGITS);
  }

  /** Every term of the exponential series, or every second one with alternating signs. */
  private static BigDecimal series(BigDecimal x, int first, int stride) {
    BigDecimal ratio = stride == 1 ? x : x.multiply(x, DIGITS).negate();
    BigDecimal sum = ZERO;
    BigDecimal term = first == 0 ? ONE : x;
    for (long n = first + stride; term.abs().compareTo(NEGLIGIBLE) > 0; n += stride) {
      sum = sum.add(term, DIGITS);
      term = term.multiply(ratio).divide(BigDecimal.valueOf(stride == 1 ? n : n * (n - 1)), DIGITS);
    }
    return sum;
  }

  static BigDecimal exp(BigDecimal x) {
    return series(x.divide(of(4096), DIGITS), 0, 1).pow(4096, DIGITS);
  }

  static BigDecimal sin(BigDecimal x) {
    return series(x.remainder(PI.multiply(TWO)), 1, 2);
  }

  static BigDecimal cos(BigDecimal x) {
    return series(x.remainder(PI.multiply(TWO)), 0, 2);
  }

  /** One step of Halley's method triples the digits of the JDK's answer. */
  static BigDecimal log(double x) {
    BigDecimal guess = of(StrictMath.log(x));
    BigDecimal back = exp(guess);
    return guess.add(of(x).subtract(back).multiply(TWO).divide(of(x).add(back), DIGITS));
  }

  /** The JDK's answer, plus the tiny angle that is left after turning the point back by it. */
  static BigDecimal angle(double y, double x) {
    BigDecimal guess = of(StrictMath.atan2(y, x));
    BigDecimal sin = sin(guess);
    BigDecimal cos = cos(guess);
    BigDecimal rise = of(y).multiply(cos).subtract(of(x).multiply(sin));
    return guess.add(rise.divide(of(x).multiply(cos).add(of(y).multiply(sin)), DIGITS));
  }
}
