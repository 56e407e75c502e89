package dev.perigee.lua.lib;

import dev.perigee.lua.host.Host;
import dev.perigee.lua.lib.base.BaseLibrary;
import dev.perigee.lua.lib.base.CoroutineLibrary;
import dev.perigee.lua.lib.debug.DebugLibrary;
import dev.perigee.lua.lib.io.Console;
import dev.perigee.lua.lib.io.IoLibrary;
import dev.perigee.lua.lib.io.Streams;
import dev.perigee.lua.lib.load.PackageLibrary;
import dev.perigee.lua.lib.math.MathLibrary;
import dev.perigee.lua.lib.os.OsLibrary;
import dev.perigee.lua.lib.string.StringLibrary;
import dev.perigee.lua.lib.string.Utf8Library;
import dev.perigee.lua.lib.table.TableLibrary;
import dev.perigee.lua.runtime.LuaContext;

/** All of Lua's libraries. */
public final class StandardLibraries {
  private StandardLibraries() {}

  /** Returns the context's streams, which whoever ends the program has to flush. */
  public static Streams open(LuaContext context, Host host) {
    BaseLibrary.open(context);
    CoroutineLibrary.open(context);
    TableLibrary.open(context);
    StringLibrary.open(context);
    Utf8Library.open(context);
    MathLibrary.open(context);
    DebugLibrary.open(context);
    Streams streams = new Streams(context, host);
    PackageLibrary.open(context, streams);
    IoLibrary.open(context, streams);
    OsLibrary.open(context, host);
    Console.open(context, streams);
    return streams;
  }
}
