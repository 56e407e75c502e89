package dev.perigee.lua.cli;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.Indexing;
import dev.perigee.lua.lib.base.ToString;
import dev.perigee.lua.lib.io.Streams;
import org.jspecify.annotations.Nullable;

/** The interactive loop: reads an expression or a statement, runs it, and prints its values. */
final class Prompt {
  private static final String CHUNK_NAME = "=stdin";

  private final Session session;
  private final Call call;
  private final long vm;
  private final Streams streams;

  Prompt(Session session, Call call) {
    this.session = session;
    this.call = call;
    vm = call.vm();
    streams = session.streams();
  }

  void run() {
    for (long chunk = read(); chunk != Word.NONE; chunk = read()) {
      ValueLists.set(vm);
      if (!session.run(chunk)) {
        streams.error().print(session.error() + "\n");
      } else if (Transfer.count(vm) > 0) {
        printResults();
      }
    }
    streams.output().print("\n");
  }

  /** A function, or a message, or {@link Word#NONE} at the end of the input. */
  private long read() {
    String line = readLine("_PROMPT", "> ");
    if (line == null) {
      return Word.NONE;
    }
    String text = line.startsWith("=") ? "return " + line.substring(1) : line;
    long chunk = session.load("return " + text + ";", CHUNK_NAME);
    if (Values.isFunction(chunk)) {
      return chunk;
    }
    while (line != null && isIncomplete(session.load(text, CHUNK_NAME))) {
      line = readLine("_PROMPT2", ">> ");
      text = line == null ? text : text + "\n" + line;
    }
    return session.load(text, CHUNK_NAME);
  }

  private static boolean isIncomplete(long chunk) {
    return Values.isString(chunk) && Strings.toJava(chunk).endsWith("<eof>");
  }

  private @Nullable String readLine(String variable, String standard) {
    long value = global(variable);
    streams.output().print(value == Word.NIL ? standard : Strings.toJava(ToString.of(call, value)));
    return streams.readLine();
  }

  private void printResults() {
    call.keep(0, ValueLists.pack(vm, 0));
    long print = global("print");
    ValueLists.unpack(vm, call.kept(0), ValueLists.size(call.kept(0)));
    call.keep(0, Word.NIL);
    if (!call.context().tryCall(print)) {
      streams.error().print("error calling 'print' (" + session.error() + ")\n");
    }
  }

  private long global(String name) {
    ValueLists.set(vm);
    return Indexing.get(call, call.context().globals(), Strings.of(vm, name));
  }
}
