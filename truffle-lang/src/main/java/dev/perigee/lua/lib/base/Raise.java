package dev.perigee.lua.lib.base;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Levels;

/** The builtins that raise errors, which need the stack for a position. */
enum Raise implements JavaBuiltin {
  ERROR,
  /** Gets the arguments of {@code assert}, so that compiled code can fail and be kept. */
  FAILED_ASSERTION;

  @Override
  public Style style() {
    return this == ERROR ? Style.INTERPRETED : Style.HIDDEN;
  }

  @Override
  public void call(Call call) {
    if (this == ERROR) {
      throw at(call, (int) call.integer(1, 1), call.get(0));
    }
    throw call.count() > 1 ? at(call, 1, call.get(1)) : call.error("assertion failed!");
  }

  private static LuaError at(Call call, int level, long value) {
    String where = Values.isString(value) && level > 0 ? Levels.where(call.context(), level) : "";
    return LuaError.of(
        where.isEmpty() ? value : Strings.of(call.vm(), where + Strings.toJava(value)));
  }
}
