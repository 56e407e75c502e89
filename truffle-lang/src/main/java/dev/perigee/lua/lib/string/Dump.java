package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.bytecode.BinaryChunk;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;

/** {@code string.dump}. */
enum Dump implements JavaBuiltin {
  DUMP;

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public void call(Call call) {
    LuaFunction function = call.context().functionOf(call.ofType(0, LuaType.FUNCTION));
    if (function.isBuiltin() || !(function instanceof ScriptFunction script)) {
      throw call.error("unable to dump given function");
    }
    byte[] chunk = BinaryChunk.write(script.prototype(), Word.isTruthy(call.get(1)));
    call.push(Strings.of(call.vm(), chunk));
  }
}
