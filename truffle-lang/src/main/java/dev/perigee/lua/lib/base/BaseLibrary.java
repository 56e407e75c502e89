package dev.perigee.lua.lib.base;

import dev.perigee.lua.builtins.Iteration;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.builtins.ProtectedCall;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** The global functions, but for those that need files or streams. */
public final class BaseLibrary {
  private BaseLibrary() {}

  public static void open(LuaContext context) {
    long globals = context.globals();
    Modules.define(context, globals, BaseFunction.values());
    Modules.define(
        context,
        globals,
        Iteration.NEXT,
        Iteration.PAIRS,
        Iteration.IPAIRS,
        ProtectedCall.PCALL,
        ProtectedCall.XPCALL,
        Raise.ERROR,
        Load.LOAD,
        new CollectorControl());
    Tables.set(context.vm(), globals, "_VERSION", Strings.of(context.vm(), "Lua 5.4"));
    Modules.publish(context, "_G", globals);
  }
}
