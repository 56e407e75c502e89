package dev.perigee.lua.lib.io;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.lib.base.Loader;
import dev.perigee.lua.lib.base.ToString;
import dev.perigee.lua.parser.SyntaxError;
import dev.perigee.lua.runtime.LuaContext;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code print}, {@code warn} and {@code debug.debug}, and where warnings go. */
public final class Console implements Consumer<String> {
  private final Streams streams;
  private boolean warns;

  private enum Kind {
    PRINT,
    WARN,
    DEBUG
  }

  private Console(Streams streams) {
    this.streams = streams;
  }

  /** After the debug library. */
  public static void open(LuaContext context, Streams streams) {
    Console console = new Console(streams);
    context.setWarnings(console);
    long globals = context.globals();
    Modules.define(
        context, globals, new Function(Kind.PRINT, console), new Function(Kind.WARN, console));
    long debug = Tables.get(context.vm(), globals, "debug");
    if (Values.isTable(debug)) {
      Modules.define(context, debug, new Function(Kind.DEBUG, console));
    }
  }

  /** Takes a warning of one piece, which may be an order. */
  @Override
  public void accept(String message) {
    if (message.equals("@on") || message.equals("@off")) {
      warns = message.equals("@on");
    } else if (!message.startsWith("@")) {
      emit(message);
    }
  }

  private void emit(String message) {
    if (warns) {
      streams.error().print("Lua warning: " + message + "\n");
    }
  }

  private void warn(Call call) {
    StringBuilder message = new StringBuilder(call.text(0));
    for (int index = 1; index < call.count(); index++) {
      message.append(call.text(index));
    }
    if (call.count() == 1) {
      accept(message.toString());
    } else {
      emit(message.toString());
    }
  }

  private void print(Call call) {
    Stream output = streams.output();
    try {
      for (int index = 0; index < call.count(); index++) {
        long text = ToString.of(call, call.get(index));
        if (index > 0) {
          output.write(Strings.ofByte(call.vm(), '\t'));
        }
        output.write(text);
      }
      output.write(Strings.ofByte(call.vm(), '\n'));
      output.flush();
    } catch (HostException expected) {
      // print has no results with which to report.
    }
  }

  private void debug(Call call) {
    LuaContext context = call.context();
    long vm = call.vm();
    for (String line = ask(); line != null && !line.equals("cont"); line = ask()) {
      byte[] source = (line + "\n").getBytes(StandardCharsets.ISO_8859_1);
      try {
        long chunk = Loader.load(context, source, "=(debug command)", "bt", context.globals());
        ValueLists.set(vm);
        if (!context.tryCall(chunk)) {
          streams.error().print(Strings.toJava(ToString.of(call, ValueLists.at(vm, 0))) + "\n");
        }
      } catch (SyntaxError e) {
        streams.error().print(e.getMessage() + "\n");
      }
    }
    ValueLists.set(vm);
  }

  private @Nullable String ask() {
    streams.error().print("lua_debug> ");
    return streams.readLine();
  }

  private record Function(Kind kind, Console console) implements JavaBuiltin {
    @Override
    public String name() {
      return kind.name();
    }

    @Override
    public void call(Call call) {
      if (kind == Kind.PRINT) {
        console.print(call);
      } else if (kind == Kind.WARN) {
        console.warn(call);
      } else {
        console.debug(call);
      }
    }
  }
}
