package dev.perigee.lua.lib.base;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.CoroutineSwitch;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.Coroutines;
import dev.perigee.lua.runtime.LuaContext;

/** The {@code coroutine} table. */
public final class CoroutineLibrary {
  private CoroutineLibrary() {}

  public static void open(LuaContext context) {
    long table = Tables.create(context.vm());
    Modules.define(context, table, Function.values());
    Modules.define(
        context, table, CoroutineSwitch.RESUME, CoroutineSwitch.YIELD, CoroutineSwitch.CLOSE);
    Modules.publish(context, "coroutine", table);
  }

  private enum Function implements JavaBuiltin {
    CREATE,
    ISYIELDABLE,
    RUNNING,
    STATUS,
    WRAP;

    @Override
    public void call(Call call) {
      Coroutines coroutines = call.context().coroutines();
      switch (this) {
        case CREATE -> call.push(create(call));
        case ISYIELDABLE ->
            call.push(coroutines.canYield(call.count() == 0 ? coroutines.running() : given(call)));
        case RUNNING -> {
          call.push(coroutines.runningThread());
          call.push(coroutines.isMain(coroutines.running()));
        }
        case STATUS -> call.push(given(call).status().text());
        case WRAP ->
            call.push(call.context().function(CoroutineSwitch.WRAPPED).newClosure(create(call)));
      }
    }

    private static long create(Call call) {
      return call.context().coroutines().create(call.ofType(0, LuaType.FUNCTION));
    }

    private static Coroutine given(Call call) {
      return Coroutine.of(call.vm(), call.ofType(0, LuaType.THREAD));
    }
  }
}
