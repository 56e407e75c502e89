package dev.perigee.lua.lib.debug;

import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** The {@code debug} table, but for {@code debug.debug}, which needs a console. */
public final class DebugLibrary {
  private static final int MAIN_THREAD_KEY = 1;
  private static final int GLOBALS_KEY = 2;

  private DebugLibrary() {}

  /** The main coroutine must be running. */
  public static void open(LuaContext context) {
    long vm = context.vm();
    long table = Tables.create(vm);
    Modules.define(context, table, DebugFunction.values());
    Modules.define(context, table, RawMetatable.GETMETATABLE);
    Tables.setInteger(
        vm, context.registry(), MAIN_THREAD_KEY, context.coroutines().runningThread());
    Tables.setInteger(vm, context.registry(), GLOBALS_KEY, context.globals());
    Modules.publish(context, "debug", table);
  }
}
