package dev.perigee.lua.number;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumeralsTest {
  @ParameterizedTest
  @CsvSource({
    "' \t+12 ', 12",
    "-0x10, -16",
    "0x1ffffffffffffffff, -1",
    "00000000000000000000001, 1",
    "-9223372036854775808, -9223372036854775808"
  })
  void parsesIntegers(String text, long value) {
    assertEquals(Long.valueOf(value), Numerals.parse(text));
  }

  @ParameterizedTest
  @CsvSource({
    "5., 5",
    ".1, 0.1",
    "-0.0, -0.0",
    "1E+2, 100",
    "0x.8, 0.5",
    "0xAp-1, 5",
    "1e999, Infinity",
    "9223372036854775808, 9223372036854775808",
    "0.30000000000000004, 0.30000000000000004"
  })
  void parsesFloats(String text, double value) {
    assertEquals(Double.valueOf(value), Numerals.parse(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", " ", "-", ".", "0x", "1e", "1e+", "1f", "1 2", "- 1", "inf", "nan", "1\0", "1p1"
      })
  void rejectsTheRest(String text) {
    assertNull(Numerals.parse(text));
  }

  @ParameterizedTest
  @CsvSource({
    "3, 3.0",
    "-0.0, -0.0",
    "0.1, 0.1",
    "1e14, 1e+14",
    "99999999999999, 99999999999999.0",
    "0.999999999999999, 1.0",
    "0.00001, 1e-05",
    "3.14159265358979323, 3.1415926535898",
    "4.9e-324, 4.9406564584125e-324",
    "-Infinity, -inf",
    "NaN, nan"
  })
  void writesFloats(double value, String text) {
    assertEquals(text, Numerals.toString(value));
  }
}
