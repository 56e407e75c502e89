package dev.perigee.lua.lib.math;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** The {@code math} table, with the functions that Lua 5.3 deprecated. */
public final class MathLibrary {
  private MathLibrary() {}

  public static void open(LuaContext context) {
    long vm = context.vm();
    long table = Tables.create(vm);
    Modules.define(context, table, MathFunction.values());
    Modules.define(context, table, Transcendental.values());
    Modules.define(context, table, RandomSeed.RANDOMSEED);
    Tables.set(vm, table, "atan2", Tables.get(vm, table, "atan"));
    Tables.set(vm, table, "pi", Word.ofFloat(Math.PI));
    Tables.set(vm, table, "huge", Word.ofFloat(Double.POSITIVE_INFINITY));
    Tables.set(vm, table, "maxinteger", Word.ofInteger(vm, Long.MAX_VALUE));
    Tables.set(vm, table, "mininteger", Word.ofInteger(vm, Long.MIN_VALUE));
    Xoshiro.seed(vm, System.nanoTime(), vm);
    Modules.publish(context, "math", table);
  }
}
