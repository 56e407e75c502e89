package dev.perigee.lua.number;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  private static final long[] INTEGERS = {
    0,
    1,
    -1,
    2,
    -3,
    7,
    (1L << 53) + 1,
    -(1L << 53) - 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    Long.MIN_VALUE + 1
  };

  @Test
  void integerDivisionRoundsDown() {
    for (long a : INTEGERS) {
      for (long b : INTEGERS) {
        if (b != 0) {
          assertEquals(Math.floorDiv(a, b), Arithmetic.floorDivide(a, b));
          assertEquals(Math.floorMod(a, b), Arithmetic.modulo(a, b));
        }
      }
    }
  }

  @Test
  void floatModuloIsExactAroundMultiples() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      double b = 1 + (random.nextLong() >>> random.nextInt(10, 64));
      double multiple = b * (random.nextLong() >> random.nextInt(10, 64));
      for (double a : new double[] {Math.nextDown(multiple), multiple, Math.nextUp(multiple)}) {
        assertEquals(a % b < 0 ? a % b + b : a % b, Arithmetic.modulo(a, b));
      }
    }
  }

  @Test
  void truncatedRemaindersAreExactAtAnyDistance() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      double b = Double.longBitsToDouble(random.nextLong() & -1L << random.nextInt(53));
      double near = Math.scalb(b * random.nextInt(-99, 99), random.nextInt(-9, 30));
      for (double a : new double[] {near, near / 7, Double.longBitsToDouble(random.nextLong())}) {
        assertEquals(a % b, Arithmetic.truncatedRemainder(a, b));
      }
    }
  }

  @Test
  void floatModuloFollowsTheDivisor() {
    assertEquals(-0.5, Arithmetic.modulo(5.5, -2));
    assertEquals(-0.0, Arithmetic.modulo(-0.0, 2));
    assertEquals(1, Arithmetic.modulo(1, Double.POSITIVE_INFINITY));
    assertEquals(Double.POSITIVE_INFINITY, Arithmetic.modulo(-1, Double.POSITIVE_INFINITY));
    assertEquals("-nan", Numerals.toString(Arithmetic.modulo(1.0, 0.0)));
  }

  @Test
  void powerHasTheSpecialCasesOfC() {
    assertEquals(1, Arithmetic.power(1, Double.NaN));
    assertEquals(1, Arithmetic.power(-1, Double.NEGATIVE_INFINITY));
    assertEquals(0.0, Arithmetic.power(-0.0, 0.5));
    assertEquals(Double.POSITIVE_INFINITY, Arithmetic.power(Double.NEGATIVE_INFINITY, 0.5));
    assertEquals("-nan", Numerals.toString(Arithmetic.power(-1, 0.5)));
  }

  @Test
  void shiftsAreLogicalAndUnbounded() {
    assertEquals(1, Arithmetic.shiftRight(-1, 63));
    assertEquals(1, Arithmetic.shiftLeft(-1, -63));
    assertEquals(4, Arithmetic.shiftRight(1, -2));
    for (long count : new long[] {64, -64, Long.MAX_VALUE, Long.MIN_VALUE}) {
      assertEquals(0, Arithmetic.shiftLeft(-1, count));
      assertEquals(0, Arithmetic.shiftRight(-1, count));
    }
  }

  @Test
  void mixedComparisonsAreExact() {
    for (long a : INTEGERS) {
      double near = (double) a;
      for (double b : new double[] {Math.nextDown(near), near, Math.nextUp(near)}) {
        int order = BigDecimal.valueOf(a).compareTo(new BigDecimal(b));
        assertEquals(order < 0, Arithmetic.less(a, b));
        assertEquals(order <= 0, Arithmetic.lessEqual(a, b));
        assertEquals(order == 0, Arithmetic.equal(a, b));
        assertEquals(order > 0, Arithmetic.less(b, a));
        assertEquals(order >= 0, Arithmetic.lessEqual(b, a));
      }
      assertFalse(Arithmetic.lessEqual(a, Double.NaN) || Arithmetic.lessEqual(Double.NaN, a));
    }
  }

  @Test
  void integralFloatsFitALong() {
    assertTrue(Arithmetic.isIntegral(-0x1p63));
    assertFalse(Arithmetic.isIntegral(0x1p63));
    assertFalse(Arithmetic.isIntegral(0.5));
    assertFalse(Arithmetic.isIntegral(Double.NaN));
  }
}
