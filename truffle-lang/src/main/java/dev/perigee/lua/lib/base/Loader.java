package dev.perigee.lua.lib.base;

import dev.perigee.lua.bytecode.BadChunk;
import dev.perigee.lua.bytecode.BinaryChunk;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.parser.SyntaxError;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.Observer;

/** Turns a chunk of text or of bytecode into a function. */
public final class Loader {
  private Loader() {}

  /**
   * A closure whose first upvalue, if it has any, is {@code environment}. It runs no Lua.
   *
   * @param mode as {@code load} takes it, such as "bt"
   * @throws SyntaxError for every chunk that cannot be loaded, with the message for Lua
   */
  public static long load(
      LuaContext context, byte[] chunk, String chunkName, String mode, long environment) {
    boolean binary = chunk.length > 0 && chunk[0] == BinaryChunk.FIRST_BYTE;
    String kind = binary ? "binary" : "text";
    if (mode.indexOf(kind.charAt(0)) < 0) {
      throw new SyntaxError("attempt to load a " + kind + " chunk (mode is '" + mode + "')");
    } else if (binary && !context.allowsBinaryChunks()) {
      throw new SyntaxError("attempt to load a binary chunk (not allowed in this context)");
    }
    try {
      Prototype code = binary ? BinaryChunk.read(chunk, chunkName) : Parser.parse(chunk, chunkName);
      Observer observer = context.observer();
      if (observer != null && !binary) {
        observer.onLoad(code, chunk);
      }
      return context.load(code, environment, false);
    } catch (BadChunk e) {
      throw new SyntaxError(e.getMessage());
    }
  }
}
