package dev.perigee.lua.inspect;

import dev.perigee.lua.bytecode.ChunkName;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Traversal;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names under which programs know the libraries' functions, such as "string.format". */
final class LibraryNames {
  private final Map<Integer, String> bySlot = new HashMap<>();

  /** Reads the modules that are loaded now. */
  LibraryNames(LuaContext context) {
    long vm = context.vm();
    long loaded = Tables.get(vm, context.registry(), Levels.LOADED);
    for (String module :
        Values.isTable(loaded) ? Traversal.stringKeys(vm, loaded) : List.<String>of()) {
      long table = Tables.get(vm, loaded, module);
      if (Values.isTable(table)) {
        add(context, table, module.equals("_G") ? "" : module + ".");
      }
    }
  }

  private void add(LuaContext context, long table, String prefix) {
    for (String field : Traversal.stringKeys(context.vm(), table)) {
      long value = Tables.get(context.vm(), table, field);
      if (Values.isFunction(value)) {
        bySlot.put(context.functionOf(value).entrySlot(), prefix + field);
      }
    }
  }

  /** A function that no module holds goes by its own name, or by that of its chunk. */
  String of(LuaFunction function) {
    String own =
        function instanceof ScriptFunction script
            ? ChunkName.shorten(script.prototype().source())
            : function.name().toLowerCase(Locale.ROOT);
    return bySlot.getOrDefault(function.entrySlot(), own);
  }
}
