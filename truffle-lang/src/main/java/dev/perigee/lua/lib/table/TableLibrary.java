package dev.perigee.lua.lib.table;

import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** The {@code table} table. */
public final class TableLibrary {
  private TableLibrary() {}

  public static void open(LuaContext context) {
    long table = Tables.create(context.vm());
    Modules.define(context, table, TableFunction.values());
    Modules.publish(context, "table", table);
  }
}
