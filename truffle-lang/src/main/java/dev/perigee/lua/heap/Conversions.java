package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.number.Arithmetic;
import dev.perigee.lua.number.DecimalDigits;
import dev.perigee.lua.number.Numerals;

/** Lua's coercions to numbers. */
public final class Conversions {
  /** This many digits cannot overflow. */
  private static final int SAFE_DIGITS = 18;

  private Conversions() {}

  /** A number, or the number that a string spells, or nil. */
  @Helper
  @Pure
  @ReturnsWord
  public static long toNumber(long vm, long value) {
    if (!Values.isString(value)) {
      return Values.isNumber(value) ? value : Word.NIL;
    }
    long length = Strings.length(value);
    if (length == 0 || Strings.byteAt(value, 0) > '9') {
      return Word.NIL;
    }
    boolean negative = Strings.byteAt(value, 0) == '-';
    long digits = 0;
    long count = 0;
    long point = -1;
    for (long i = negative ? 1 : 0; i < length; i++) {
      long c = Strings.byteAt(value, i);
      if (Word.below(c - '0', 10) && ++count <= SAFE_DIGITS) {
        digits = digits * 10 + c - '0';
      } else if (c == '.' && point < 0) {
        point = i;
      } else {
        return parse(vm, value);
      }
    }
    if (count == 0 || point >= 0 && count > DecimalDigits.EXACT_DIGITS) {
      return parse(vm, value);
    } else if (point < 0) {
      return Word.ofInteger(vm, negative ? -digits : digits);
    }
    double magnitude = (double) digits / DecimalDigits.powerOfTen(length - point - 1);
    return Word.ofFloat(negative ? -magnitude : magnitude);
  }

  @TruffleBoundary
  @Pure
  @ReturnsWord
  private static long parse(long vm, long string) {
    Number number = Numerals.parse(Strings.toJava(string));
    if (number instanceof Long integer) {
      return Word.ofInteger(vm, integer);
    }
    return number == null ? Word.NIL : Word.ofFloat(number.doubleValue());
  }

  /** Whether a value is an integer, or a float with an integer's value. */
  public static boolean isIntegral(long value) {
    return Word.isInteger(value)
        || Word.isFloat(value) && Arithmetic.isIntegral(Word.asFloat(value));
  }

  /** Of a value that {@link #isIntegral}. */
  public static long toInteger(long value) {
    return Word.isFloat(value) ? (long) Word.asFloat(value) : Word.asInteger(value);
  }

  /** A type's name as messages give it: the metatable's {@code __name}, if there is one. */
  public static String typeName(long vm, long value) {
    long name = Values.hasOwnMetatable(value) ? Metamethod.NAME.of(vm, value) : Word.NIL;
    return Values.isString(name) ? Strings.toJava(name) : LuaType.of(value).text();
  }
}
