package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.number.Numerals;
import dev.perigee.lua.runtime.BuiltinFunction;

/** {@code tonumber}. */
final class ToNumberNode extends BuiltinNode {
  private static final int NUMBER = SUBCLASS_PATH;
  private static final int OTHER = SUBCLASS_PATH << 1;
  private static final int MAX_BASE = 36;

  ToNumberNode(BuiltinFunction function) {
    super(function);
  }

  @Override
  public int execute(long vm, long frame) {
    if (has(vm, 1)) {
      long base = integer(vm, 1);
      if (!Values.isString(argument(vm, 0))) {
        CompilerDirectives.transferToInterpreter();
        throw Checks.wrongType(context, 0, "string", argument(vm, 0));
      }
      require(base >= 2 && base <= MAX_BASE, 1, "base out of range");
      return result(vm, parse(vm, argument(vm, 0), (int) base));
    }
    long value = any(vm, 0);
    if (Values.isNumber(value)) {
      enter(NUMBER);
      return result(vm, value);
    }
    enter(OTHER);
    return result(vm, Conversions.toNumber(vm, value));
  }

  /** An integer, which wraps around, or nil. The zero after a string's bytes ends each scan. */
  @Helper
  @Pure
  @ReturnsWord
  private static long parse(long vm, long string, int base) {
    long at = skipSpace(string, 0);
    long sign = Strings.byteAt(string, at);
    long start = sign == '-' || sign == '+' ? at + 1 : at;
    long value = 0;
    for (at = start; ; at++) {
      int digit = Numerals.digit((int) Strings.byteAt(string, at), base);
      if (digit < 0) {
        break;
      }
      value = value * base + digit;
    }
    return at > start && skipSpace(string, at) == Strings.length(string)
        ? Word.ofInteger(vm, sign == '-' ? -value : value)
        : Word.NIL;
  }

  private static long skipSpace(long string, long from) {
    long at = from;
    while (Numerals.isSpace((int) Strings.byteAt(string, at))) {
      at++;
    }
    return at;
  }
}
