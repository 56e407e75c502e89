package dev.perigee.lua.builtins;

import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.LuaContext;
import java.util.Locale;

/** Fills the tables of libraries. */
public final class Modules {
  private Modules() {}

  /** Sets a field for each builtin, named as it is but in lower case. */
  public static void define(LuaContext context, long table, Builtin... builtins) {
    for (Builtin builtin : builtins) {
      define(context, table, builtin.name().toLowerCase(Locale.ROOT), builtin);
    }
  }

  public static void define(LuaContext context, long table, String name, Builtin builtin) {
    Tables.set(context.vm(), table, name, context.closure(builtin).get(context.vm()));
  }

  /** The registry's table under this key, made if need be. */
  public static long registryTable(LuaContext context, String key) {
    long vm = context.vm();
    if (!Values.isTable(Tables.get(vm, context.registry(), key))) {
      Tables.set(vm, context.registry(), key, Tables.create(vm));
    }
    return Tables.get(vm, context.registry(), key);
  }

  /** Makes a library's table a global and a loaded module. */
  public static void publish(LuaContext context, String name, long table) {
    Tables.set(context.vm(), registryTable(context, Levels.LOADED), name, table);
    Tables.set(context.vm(), context.globals(), name, table);
  }
}
