package dev.perigee.lua.cli;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.ProcessHost;
import dev.perigee.lua.lib.ErrorText;
import dev.perigee.lua.lib.base.Loader;
import dev.perigee.lua.lib.debug.Traceback;
import dev.perigee.lua.lib.io.Streams;
import dev.perigee.lua.parser.SyntaxError;
import dev.perigee.lua.runtime.LuaContext;
import java.nio.charset.StandardCharsets;

/** Calls into Lua as the command makes them: interruptible, and with tracebacks for errors. */
final class Session {
  private final LuaContext context;
  private final Streams streams;
  private final ProcessHost host;
  private final Interrupts interrupts;
  private final Runnable interruption = new Interruption();

  Session(LuaContext context, Streams streams, ProcessHost host, Interrupts interrupts) {
    this.context = context;
    this.streams = streams;
    this.host = host;
    this.interrupts = interrupts;
  }

  LuaContext context() {
    return context;
  }

  Streams streams() {
    return streams;
  }

  /** A function, or else a message. */
  long load(String source, String chunkName) {
    try {
      byte[] bytes = source.getBytes(StandardCharsets.ISO_8859_1);
      return Loader.load(context, bytes, chunkName, "bt", context.globals());
    } catch (SyntaxError e) {
      return Strings.of(context.vm(), e.getMessage());
    }
  }

  /** As {@link LuaContext#tryCall}. */
  boolean call(long callee) {
    interrupts.listen(interruption);
    try {
      return context.tryCall(callee, context.closure(Handler.TRACEBACK).get(context.vm()), 0);
    } finally {
      interrupts.listen(null);
      host.setInterrupted(false);
    }
  }

  /** As {@link #call}, for what loading gave: a message is the error. */
  boolean run(long chunk) {
    if (Values.isFunction(chunk)) {
      return call(chunk);
    }
    ValueLists.set(context.vm(), chunk);
    return false;
  }

  /** The error that a failed call has left. */
  String error() {
    long error = ValueLists.at(context.vm(), 0);
    return Concatenation.accepts(error)
        ? Strings.toJava(Checks.string(context, 0, error))
        : "(error message not a string)";
  }

  /** Runs on the signal's thread. */
  private final class Interruption implements Runnable {
    @Override
    public void run() {
      context.safepoints().submit(this::raise);
      host.setInterrupted(true);
    }

    /** Unless the call has ended in the meantime. */
    private void raise() {
      // The flag is set under this lock, and only after the action has been submitted.
      synchronized (interrupts) {
        if (host.isInterrupted()) {
          host.setInterrupted(false);
          throw Checks.error(context, "interrupted!");
        }
      }
    }
  }

  private enum Handler implements JavaBuiltin {
    TRACEBACK;

    @Override
    public void call(Call call) {
      ErrorText error = ErrorText.of(call);
      LuaContext running = call.context();
      call.push(
          error.isOwn()
              ? error.text()
              : error.text() + "\n" + Traceback.of(running, running.coroutines().running(), 1));
    }
  }
}
