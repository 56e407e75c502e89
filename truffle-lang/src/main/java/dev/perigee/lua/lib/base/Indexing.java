package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.Routine;

/** Lua's indexing and length, metamethods included, for Java builtins. Each may run Lua. */
public final class Indexing {
  /** The operator {@code #}. */
  public static final Routine LENGTH = new Routine("length", "function(t) return #t end");

  private static final Routine GET = new Routine("get", "function(t, k) return t[k] end");
  private static final Routine SET = new Routine("set", "function(t, k, v) t[k] = v end");

  private Indexing() {}

  public static long get(Call call, long object, long key) {
    if (Values.isTable(object)) {
      long value = Tables.get(call.vm(), object, key);
      if (value != Word.NIL || isRaw(call, object, Metamethod.INDEX)) {
        return value;
      }
    }
    return call.invoke(call.context().routines().shared(GET), object, key);
  }

  public static void set(Call call, long object, long key, long value) {
    if (isRaw(call, object, Metamethod.NEWINDEX)) {
      Tables.set(call.vm(), object, key, value);
    } else {
      call.invoke(call.context().routines().shared(SET), object, key, value);
    }
  }

  /** A plain integer, not a word. */
  public static long length(Call call, long object) {
    return isRaw(call, object, Metamethod.LEN)
        ? Tables.length(call.vm(), object)
        : checkedLength(
            call.context(),
            call.vm(),
            call.invoke(call.context().routines().shared(LENGTH), object));
  }

  /** What {@code #} gave, as a plain integer. It compiles. */
  public static long checkedLength(LuaContext context, long vm, long result) {
    long number = Word.isInteger(result) ? result : Conversions.toNumber(vm, result);
    if (!Conversions.isIntegral(number)) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.error(context, "object length is not an integer");
    }
    return Conversions.toInteger(number);
  }

  private static boolean isRaw(Call call, long object, Metamethod event) {
    return Values.isTable(object) && event.of(call.vm(), object) == Word.NIL;
  }
}
