package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.LuaContext;

/** The conversion that {@code tostring}, {@code print} and {@code %s} share. */
public final class ToString {
  // The two words as a string holds them, the first byte lowest.
  private static final long TRUE = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
  private static final long FALSE = 'f' | 'a' << 8 | 'l' << 16 | 's' << 24 | (long) 'e' << 32;

  private ToString() {}

  /** A Lua string for any value. It may run Lua. */
  public static long of(Call call, long value) {
    long handler = Metamethod.TOSTRING.of(call.vm(), value);
    return handler == Word.NIL
        ? raw(call.vm(), value)
        : checked(call.context(), call.vm(), call.invoke(handler, value));
  }

  /** The string for a value that has no {@code __tostring}. */
  public static long raw(long vm, long value) {
    if (Values.isString(value)) {
      return value;
    }
    return Values.isNumber(value) ? Concatenation.ofNumber(vm, value) : ofOther(vm, value);
  }

  @Helper
  @Pure
  @ReturnsWord
  private static long ofOther(long vm, long value) {
    if (value == Word.NIL) {
      return LuaType.NIL.name(vm);
    } else if (value != Word.TRUE && value != Word.FALSE) {
      return describe(vm, value);
    }
    long string = Strings.allocate(vm, value == Word.TRUE ? 4 : 5);
    Memory.storeLong(string, Header.BODY, value == Word.TRUE ? TRUE : FALSE, Regions.BYTES);
    return Strings.finish(vm, string);
  }

  /** The string for what a {@code __tostring} returned. */
  public static long checked(LuaContext context, long vm, long result) {
    if (!Concatenation.accepts(result)) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.error(context, "'__tostring' must return a string");
    }
    return Values.isString(result) ? result : Concatenation.ofNumber(vm, result);
  }

  @TruffleBoundary
  @Pure
  @ReturnsWord
  private static long describe(long vm, long value) {
    long name = Metamethod.NAME.of(vm, value);
    String kind = Values.isString(name) ? Strings.toJava(name) : LuaType.of(value).text();
    return Strings.of(vm, kind + ": 0x" + Long.toHexString(Values.pointer(vm, value)));
  }
}
