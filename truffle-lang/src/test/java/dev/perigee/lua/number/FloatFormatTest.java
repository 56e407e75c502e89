package dev.perigee.lua.number;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloatFormatTest {
  @ParameterizedTest
  @CsvSource({
    "2.5, f, 0, false, 2",
    "3.5, f, 0, true, 4.",
    "-0.001, f, 2, false, -0.00",
    "1e23, f, -1, false, 99999999999999991611392.000000",
    "0, e, -1, false, 0.000000e+00",
    "9.99, E, 1, false, 1.0E+01",
    "1e-300, e, 0, true, 1.e-300",
    "100000, g, -1, false, 100000",
    "999999.5, g, -1, false, 1e+06",
    "0.0001, g, 0, false, 0.0001",
    "1, g, 3, true, 1.00",
    "Infinity, G, -1, false, INF",
    "0, a, -1, false, 0x0p+0",
    "0.1, a, -1, false, 0x1.999999999999ap-4",
    "1.999, A, 1, false, 0X2.0P+0",
    "1, a, 15, false, 0x1.000000000000000p+0",
    "4.9e-324, a, -1, false, 0x0.0000000000001p-1022"
  })
  void formatsAsC(double value, char conversion, int precision, boolean alternate, String text) {
    assertEquals(text, FloatFormat.format(value, conversion, precision, alternate));
  }

  @Test
  void digitsAreCorrectlyRounded() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long significand = random.nextLong() >>> random.nextInt(11, 64);
      double value = Math.scalb((double) significand, random.nextInt(-110, 30));
      int places = random.nextInt(30);
      BigDecimal exact = new BigDecimal(value);
      assertEquals(
          exact.setScale(places, RoundingMode.HALF_EVEN).toPlainString(),
          FloatFormat.format(value, 'f', places, false));
      assertEquals(
          exact.round(new MathContext(places + 1, RoundingMode.HALF_EVEN)).stripTrailingZeros(),
          new BigDecimal(FloatFormat.format(value, 'e', places, false)).stripTrailingZeros());
    }
  }
}
