package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.number.DecimalDigits;
import dev.perigee.lua.number.Numerals;

/**
 * Strings made of strings and numbers. Integers are written in place, with no string of their own.
 */
public final class Concatenation {
  private Concatenation() {}

  public static boolean accepts(long value) {
    return Values.isString(value) || Values.isNumber(value);
  }

  /** Joins the values in the transfer area, which it may change; nil if one is not acceptable. */
  @Helper
  @Pure
  @ReturnsWord
  public static long ofList(long vm) {
    long count = Transfer.count(vm);
    long length = 0;
    for (long i = 0; i < count; i++) {
      long value = Transfer.get(vm, i);
      if (Word.isFloat(value)) {
        value = ofFloat(vm, Word.asFloat(value));
        Transfer.set(vm, i, value);
      } else if (!accepts(value)) {
        return Word.NIL;
      }
      length += lengthOf(value);
    }
    long result = Strings.allocate(vm, length);
    long at = 0;
    for (long i = 0; i < count; i++) {
      at = write(Transfer.get(vm, i), result, at);
    }
    return Strings.finish(vm, result);
  }

  /** The string that a number converts to. */
  @Helper
  @Pure
  @ReturnsWord
  public static long ofNumber(long vm, long number) {
    if (Word.isFloat(number)) {
      return ofFloat(vm, Word.asFloat(number));
    }
    long result = Strings.allocate(vm, lengthOf(number));
    write(number, result, 0);
    return Strings.finish(vm, result);
  }

  @Helper
  @Pure
  @ReturnsWord
  private static long ofFloat(long vm, double value) {
    double magnitude = Math.abs(value);
    long shown = DecimalDigits.placesToShow(magnitude, Numerals.SHOWN_DIGITS);
    if (shown == DecimalDigits.TOO_WIDE) {
      return withExponent(vm, value);
    }
    // A whole number shows ".0".
    long places = Math.max(shown, 1);
    long digits = DecimalDigits.rounded(magnitude, shown) * (shown == 0 ? 10 : 1);
    long sign = Double.doubleToRawLongBits(value) >>> 63;
    long point = sign + Math.max(digitCount(digits) - places, 1);
    long result = Strings.allocate(vm, point + 1 + places);
    Strings.setByte(result, 0, '-');
    Strings.setByte(result, point, '.');
    writeDigits(writeDigits(digits, result, point + 1, point + 1 + places), result, sign, point);
    return Strings.finish(vm, result);
  }

  @TruffleBoundary
  @Pure
  @ReturnsWord
  private static long withExponent(long vm, double value) {
    return Strings.of(vm, Numerals.toString(value));
  }

  /** Of a string or an integer. */
  public static long lengthOf(long value) {
    if (!Word.isInteger(value)) {
      return Strings.length(value);
    }
    long integer = Word.asInteger(value);
    return (integer >>> 63) + digitCount(integer);
  }

  private static long digitCount(long integer) {
    long count = 1;
    for (long rest = integer / 10; rest != 0; rest /= 10) {
      count++;
    }
    return count;
  }

  /** Writes a string or an integer into an unfinished string; returns the index after it. */
  public static long write(long value, long unfinished, long at) {
    long end = at + lengthOf(value);
    if (!Word.isInteger(value)) {
      Strings.copy(value, 0, unfinished, at, end - at);
      return end;
    }
    long integer = Word.asInteger(value);
    Strings.setByte(unfinished, at, '-');
    writeDigits(integer, unfinished, at + (integer >>> 63), end);
    return end;
  }

  /** Fills a range with the last digits of an integer, and returns the rest of it. */
  private static long writeDigits(long integer, long unfinished, long from, long to) {
    long rest = integer;
    for (long at = to - 1; at >= from; at--) {
      long higher = rest / 10;
      Strings.setByte(unfinished, at, '0' + Math.abs(rest - higher * 10));
      rest = higher;
    }
    return rest;
  }
}
