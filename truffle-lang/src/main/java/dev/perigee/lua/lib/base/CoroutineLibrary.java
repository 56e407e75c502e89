package dev.perigee.lua.lib.base;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.CoroutineSwitch;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** The {@code coroutine} table. */
public final class CoroutineLibrary {
  private CoroutineLibrary() {}

  public static void open(LuaContext context) {
    long table = Tables.create(context.vm());
    Modules.define(context, table, Creation.values());
    Modules.define(context, table, CoroutineQuery.values());
    Modules.define(
        context, table, CoroutineSwitch.RESUME, CoroutineSwitch.YIELD, CoroutineSwitch.CLOSE);
    Modules.publish(context, "coroutine", table);
  }

  private enum Creation implements JavaBuiltin {
    CREATE,
    WRAP;

    @Override
    public void call(Call call) {
      LuaContext context = call.context();
      long thread = context.coroutines().create(call.ofType(0, LuaType.FUNCTION));
      call.push(
          this == CREATE ? thread : context.function(CoroutineSwitch.WRAPPED).newClosure(thread));
    }
  }
}
