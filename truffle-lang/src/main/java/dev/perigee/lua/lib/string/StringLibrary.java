package dev.perigee.lua.lib.string;

import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.LuaContext;

/** The {@code string} library and the metatable of strings. */
public final class StringLibrary {
  private StringLibrary() {}

  /** Publishes the library in a context. */
  public static void open(LuaContext context) {
    long vm = context.vm();
    long library = Tables.create(vm);
    Modules.define(context, library, Slicing.values());
    Modules.define(context, library, Transformation.values());
    Modules.define(context, library, Searching.FIND, Searching.MATCH, Searching.GMATCH);
    Modules.define(context, library, Substitution.GSUB, Formatting.FORMAT, Dump.DUMP);
    Modules.define(context, library, Packing.values());
    Modules.publish(context, "string", library);

    long metatable = Tables.create(vm);
    Tables.set(vm, metatable, Metamethod.INDEX.key(vm), library);
    for (StringArithmetic operator : StringArithmetic.values()) {
      Tables.set(vm, metatable, operator.event().key(vm), context.closure(operator).get(vm));
    }
    Values.setMetatable(vm, Strings.empty(vm), metatable);
  }
}
