package dev.perigee.lua.lib.string;

import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** The {@code utf8} library. */
public final class Utf8Library {
  private static final String CHARACTER_PATTERN = "[\0-\u007F\u00C2-\u00FD][\u0080-\u00BF]*";

  private Utf8Library() {}

  /** Publishes the library in a context. */
  public static void open(LuaContext context) {
    long vm = context.vm();
    long library = Tables.create(vm);
    Modules.define(
        context,
        library,
        Utf8Function.CHAR,
        Utf8Function.CODEPOINT,
        Utf8Function.CODES,
        Utf8Function.LEN,
        Utf8Function.OFFSET);
    Tables.set(vm, library, "charpattern", Strings.of(vm, CHARACTER_PATTERN));
    Modules.publish(context, "utf8", library);
  }
}
