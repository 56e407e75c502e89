package dev.perigee.lua.lib.load;

import dev.perigee.lua.bytecode.BinaryChunk;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.lib.base.Loader;
import dev.perigee.lua.lib.io.Stream;
import dev.perigee.lua.lib.io.Streams;
import dev.perigee.lua.parser.SyntaxError;
import dev.perigee.lua.runtime.LuaContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Loads chunks from files, and from standard input. */
public final class SourceFiles {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final LuaContext context;
  private final Streams streams;

  public SourceFiles(LuaContext context, Streams streams) {
    this.context = context;
    this.streams = streams;
  }

  /** A function in the global environment, or else a message. A null path is standard input. */
  public long load(@Nullable String path) {
    return load(path, "bt");
  }

  long load(@Nullable String path, String mode) {
    String action = "open";
    try {
      Stream stream = path == null ? streams.input() : streams.open(path, OpenMode.READ);
      action = "read";
      byte[] bytes;
      try {
        bytes = stream.input().rest();
      } finally {
        stream.release();
      }
      String name = path == null ? "=stdin" : "@" + path;
      return Loader.load(context, withoutPreamble(bytes), name, mode, context.globals());
    } catch (HostException e) {
      String name = path == null ? "stdin" : path;
      return Strings.of(context.vm(), "cannot " + action + " " + name + ": " + e.getMessage());
    } catch (SyntaxError e) {
      return Strings.of(context.vm(), e.getMessage());
    }
  }

  boolean isReadable(String path) {
    try {
      streams.open(path, OpenMode.READ).release();
      return true;
    } catch (HostException e) {
      return false;
    }
  }

  /** Drops a byte-order mark and a first line that starts with #; text keeps its line numbers. */
  public static byte[] withoutPreamble(byte[] file) {
    int mark = BYTE_ORDER_MARK.length;
    int start =
        file.length >= mark && Arrays.equals(file, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
    if (start < file.length && file[start] == '#') {
      while (start < file.length && file[start] != '\n') {
        start++;
      }
      if (start + 1 < file.length && file[start + 1] == BinaryChunk.FIRST_BYTE) {
        start++;
      }
    }
    return start == 0 ? file : Arrays.copyOfRange(file, start, file.length);
  }
}
