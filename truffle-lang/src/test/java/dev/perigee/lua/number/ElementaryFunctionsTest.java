package dev.perigee.lua.number;

import static dev.perigee.lua.number.Precise.DIGITS;
import static dev.perigee.lua.number.Precise.of;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ElementaryFunctionsTest {
  private static final int SAMPLES = Integer.getInteger("perigee.samples", 1000);
  private static final double ULPS = 0.51;

  private final Random random = new Random(1);

  @Test
  void tablesHoldWhatTheySay() {
    BigDecimal ln2 = Precise.log(2);
    for (int i = 0; i < 256; i++) {
      BigDecimal share = of(i / 256.0);
      long offset = i * DoubleDouble.BYTES;
      assertEntry(Precise.exp(ln2.multiply(share)), Exponential.TABLE, offset, 0x1p-94);
      BigDecimal angle = Precise.PI.multiply(of(i / 128.0));
      assertEntry(Precise.sin(angle), Trigonometry.TABLE, offset, 0x1p-80);
    }
    for (int i = 0; i <= 64; i++) {
      assertEntry(Precise.angle(i, 64), Arctangent.TABLE, i * DoubleDouble.BYTES, 0x1p-94);
    }
    for (int i = 0; i <= 256; i++) {
      long offset = i * Logarithm.ENTRY_BYTES;
      long n = Memory.loadLong(Logarithm.TABLE, offset + DoubleDouble.BYTES, Region.FIXED);
      assertEntry(Precise.log(n / 512.0).negate(), Logarithm.TABLE, offset, 0x1p-94);
      for (double edge : new double[] {i - 0.5, i + 0.5}) {
        assertTrue(Math.abs((1 + edge / 256) * n / 512 - 1) < 0x1p-8, "r must be exact");
      }
    }
  }

  @Test
  void exponentialsAreAccurate() {
    for (int i = 0; i < SAMPLES; i++) {
      double x = i % 2 == 0 ? random.nextDouble(-708, 708) : signed(-60, 5);
      assertClose(Precise.exp(of(x)), Exponential.exp(x), ULPS, x);
    }
  }

  @Test
  void logarithmsAreAccurate() {
    BigDecimal ln2 = Precise.log(2);
    BigDecimal ln10 = Precise.log(10);
    for (int i = 0; i < SAMPLES; i++) {
      double x = base(i);
      BigDecimal log = Precise.log(x);
      assertClose(log, Logarithm.log(x), ULPS, x);
      assertClose(log.divide(ln2, DIGITS), Logarithm.log2(x), ULPS, x);
      assertClose(log.divide(ln10, DIGITS), Logarithm.log10(x), ULPS, x);
    }
  }

  @Test
  void powersAreAccurateAndALittleLessSoNearTheEndsOfTheRange() {
    for (int i = 0; i < SAMPLES; i++) {
      double x = Math.max(base(i), Double.MIN_NORMAL);
      boolean extreme = i % 2 == 0;
      double y = random.nextDouble(-1, 1) * (extreme ? 700 : 50) / Math.log(x);
      BigDecimal power = Precise.exp(Precise.log(x).multiply(of(y)));
      assertClose(power, Logarithm.power(x, y), extreme ? 0.55 : ULPS, x, y);
    }
  }

  @Test
  void circularFunctionsAreAccurate() {
    for (int i = 0; i < SAMPLES; i++) {
      double nearZero = random.nextInt(-9, 9) * Math.PI / 2 + signed(-17, -3);
      double x = i % 3 == 0 ? nearZero : i % 3 == 1 ? signed(-2, 26) : signed(-30, 3);
      BigDecimal sin = Precise.sin(of(x));
      BigDecimal cos = Precise.cos(of(x));
      assertClose(sin, Trigonometry.sin(x), ULPS, x);
      assertClose(cos, Trigonometry.cos(x), ULPS, x);
      assertClose(sin.divide(cos, DIGITS), Trigonometry.tan(x), ULPS, x);
    }
  }

  @Test
  void anglesAreAccurate() {
    for (int i = 0; i < SAMPLES; i++) {
      int spread = i % 4 == 0 ? 30 : 4;
      double y = signed(-spread, spread);
      double x = signed(-spread, spread);
      assertClose(Precise.angle(y, x), Arctangent.angle(y, x), ULPS, y, x);
    }
  }

  @Test
  void exactResultsAreExact() {
    for (int n = -1074; n <= 1023; n++) {
      assertEquals(Math.scalb(1.0, n), Logarithm.power(2, n));
      assertEquals(n, Logarithm.log2(Math.scalb(1.0, n)));
    }
    for (int n = -307; n <= 308; n++) {
      assertEquals(n, Logarithm.log10(Double.parseDouble("1e" + n)));
    }
    for (int base = -300; base <= 300; base++) {
      double power = base;
      for (int n = 1; n < 60 && Math.abs(power) < 0x1p53; n++, power *= base) {
        assertEquals(power, Logarithm.power(base, n));
      }
    }
  }

  private double base(int kind) {
    return switch (kind % 3) {
      case 0 -> Math.abs(signed(-1074, 1023));
      case 1 -> Math.abs(signed(-2, 2));
      default -> 1 + signed(random.nextBoolean() ? -50 : -10, -6);
    };
  }

  private double signed(int leastExponent, int greatestExponent) {
    double significand = random.nextDouble(1, 2) * (random.nextBoolean() ? 1 : -1);
    return Math.scalb(significand, random.nextInt(leastExponent, greatestExponent + 1));
  }

  private static void assertEntry(BigDecimal expected, long table, long offset, double tolerance) {
    BigDecimal entry =
        of(DoubleDouble.headAt(table, offset)).add(of(DoubleDouble.tailAt(table, offset)));
    assertEquals(0, entry.subtract(expected).doubleValue(), tolerance, "at " + offset);
  }

  private static void assertClose(BigDecimal exact, double actual, double ulps, double... input) {
    double error = of(actual).subtract(exact).divide(of(Math.ulp(actual)), DIGITS).doubleValue();
    assertEquals(0, error, ulps, () -> Arrays.toString(input));
  }
}
