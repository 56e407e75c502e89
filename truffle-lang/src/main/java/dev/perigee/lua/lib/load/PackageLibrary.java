package dev.perigee.lua.lib.load;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.lib.io.Streams;
import dev.perigee.lua.lib.load.PackageFunction.Kind;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.LuaContext;

/** Opens {@code package}, {@code require}, {@code loadfile} and {@code dofile}. */
public final class PackageLibrary {
  /** A registry key; if it is true, the environment does not set the paths. */
  public static final String IGNORES_ENVIRONMENT = "LUA_NOENV";

  private static final String SHARED = "/usr/local/share/lua/5.4/";
  private static final String NATIVE = "/usr/local/lib/lua/5.4/";
  private static final String PATH =
      (SHARED + "?.lua;" + SHARED + "?/init.lua;")
          + (NATIVE + "?.lua;" + NATIVE + "?/init.lua;")
          + "./?.lua;./?/init.lua";
  private static final String C_PATH = NATIVE + "?.so;" + NATIVE + "loadall.so;./?.so";

  private PackageLibrary() {}

  public static void open(LuaContext context, Streams streams) {
    long vm = context.vm();
    SourceFiles files = new SourceFiles(context, streams);
    long table = Tables.create(vm);
    long searchers = Tables.create(vm);
    for (Kind kind : Kind.values()) {
      PackageFunction function = new PackageFunction(kind, files);
      if (kind == Kind.LOADFILE) {
        Modules.define(context, context.globals(), function, new DoFile(files));
      } else if (kind == Kind.LOADLIB || kind == Kind.SEARCHPATH) {
        Modules.define(context, table, function);
      } else if (kind == Kind.REQUIRE) {
        Tables.set(vm, context.globals(), "require", context.function(function).newClosure(table));
      } else {
        long searcher = context.function(function).newClosure(table);
        Tables.setInteger(vm, searchers, Tables.length(vm, searchers) + 1, searcher);
      }
    }
    Tables.set(vm, table, "searchers", searchers);
    Tables.set(vm, table, "path", path(context, streams.host(), "LUA_PATH", PATH));
    Tables.set(vm, table, "cpath", path(context, streams.host(), "LUA_CPATH", C_PATH));
    Tables.set(vm, table, "config", Strings.of(vm, "/\n;\n?\n!\n-\n"));
    Tables.set(vm, table, "loaded", Modules.registryTable(context, Levels.LOADED));
    Tables.set(vm, table, "preload", Modules.registryTable(context, PackageFunction.PRELOAD));
    Modules.publish(context, "package", table);
  }

  /** In the variable's value, the first two semicolons in a row stand for the default. */
  private static long path(LuaContext context, Host host, String variable, String standard) {
    String value = host.environment(variable + "_5_4");
    value = value == null ? host.environment(variable) : value;
    if (value == null
        || Word.isTruthy(Tables.get(context.vm(), context.registry(), IGNORES_ENVIRONMENT))) {
      value = standard;
    }
    int mark = value.indexOf(";;");
    if (mark >= 0) {
      String before = mark == 0 ? "" : value.substring(0, mark + 1);
      String after = mark + 2 == value.length() ? "" : value.substring(mark + 1);
      value = before + standard + after;
    }
    return Strings.of(context.vm(), value);
  }
}
