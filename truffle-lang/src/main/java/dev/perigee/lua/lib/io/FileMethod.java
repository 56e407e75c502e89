package dev.perigee.lua.lib.io;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.runtime.Builtin;

/** The methods and metamethods of file handles. */
record FileMethod(Kind kind, Handles handles, LineIterator lines) implements JavaBuiltin {
  enum Kind {
    CLOSE,
    FLUSH,
    LINES,
    READ,
    SEEK,
    SETVBUF,
    WRITE,
    /** Both {@code __gc} and {@code __close}. */
    RELEASE,
    TOSTRING
  }

  @Override
  public String name() {
    return kind.name();
  }

  @Override
  public Style style() {
    return kind == Kind.READ || kind == Kind.WRITE ? Style.HIDDEN : Style.INTERPRETED;
  }

  /** What Lua calls. */
  Builtin front() {
    return Shortcut.before(this, kind == Kind.WRITE, Shortcut.NO_DEFAULT);
  }

  @Override
  public void call(Call call) {
    try {
      switch (kind) {
        case CLOSE -> handles.close(call, handles.openStream(call));
        case FLUSH -> {
          handles.openStream(call).synchronize();
          call.push(true);
        }
        case LINES -> {
          handles.openStream(call);
          call.push(lines.create(call, call.get(0), false));
        }
        case READ -> Formats.readArguments(call, handles.openStream(call), 1);
        case SEEK -> seek(call, handles.openStream(call));
        case SETVBUF -> setBuffering(call, handles.openStream(call));
        case WRITE -> {
          Formats.writeArguments(call, handles.openStream(call), 1);
          call.push(call.get(0));
        }
        case RELEASE -> handles.anyStream(call).closeQuietly();
        case TOSTRING -> call.push("file (" + describe(call) + ")");
      }
    } catch (HostException e) {
      Outcomes.failure(call, e, null);
    }
  }

  private String describe(Call call) {
    return handles.anyStream(call).isClosed()
        ? "closed"
        : "0x" + Long.toHexString(Values.pointer(call.vm(), call.get(0)));
  }

  private static void seek(Call call, Stream stream) throws HostException {
    String whence = call.text(1, "cur");
    Channel.Origin origin =
        switch (whence) {
          case "set" -> Channel.Origin.START;
          case "cur" -> Channel.Origin.CURRENT;
          case "end" -> Channel.Origin.END;
          default -> throw invalidOption(call, whence);
        };
    call.pushInteger(stream.seek(origin, call.integer(2, 0)));
  }

  private static void setBuffering(Call call, Stream stream) throws HostException {
    Stream.Buffering buffering =
        switch (call.text(1)) {
          case "no" -> Stream.Buffering.NO;
          case "full" -> Stream.Buffering.FULL;
          case "line" -> Stream.Buffering.LINE;
          default -> throw invalidOption(call, call.text(1));
        };
    // The size is checked, but as in glibc it is only a hint.
    call.integer(2, 0);
    stream.setBuffering(buffering);
    call.push(true);
  }

  private static LuaError invalidOption(Call call, String option) {
    return call.badArgument(1, "invalid option '" + option + "'");
  }
}
