package dev.perigee.lua.lib.os;

import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.runtime.LuaContext;

/** Opens {@code os}. */
public final class OsLibrary {
  private OsLibrary() {}

  public static void open(LuaContext context, Host host) {
    long os = Tables.create(context.vm());
    for (OsFunction.Kind kind : OsFunction.Kind.values()) {
      Modules.define(context, os, new OsFunction(kind, host));
    }
    Modules.publish(context, "os", os);
  }
}
