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
import dev.perigee.lua.parser.SyntaxError;
import org.jspecify.annotations.Nullable;

/** The interactive loop: reads an expression or a statement, runs it, and prints its values. */
final class Prompt {
  private static final String CHUNK_NAME = "=stdin";

  private final Session session;
  private final Call call;
  private final long vm;
  private final Streams streams;
  private final Input input;

  /** Where lines come from. */
  interface Input extends AutoCloseable {
    /**
     * Null at the end of the input.
     *
     * @throws InterruptedException if the user gives up what was typed
     */
    @Nullable String readLine(String prompt) throws InterruptedException;

    @Override
    default void close() {}
  }

  Prompt(Session session, Call call) {
    this.session = session;
    this.call = call;
    vm = call.vm();
    streams = session.streams();
    boolean typed = streams.host().standardInput().isTerminal();
    Input editor =
        typed && streams.host().standardOutput().isTerminal()
            ? LineEditor.open(call.context())
            : null;
    input = editor == null ? new PlainInput(streams, !typed) : editor;
  }

  void run() {
    try (input) {
      for (long chunk = readUntilKept(); chunk != Word.NONE; chunk = readUntilKept()) {
        ValueLists.set(vm);
        if (!session.run(chunk)) {
          streams.error().print(session.error() + "\n");
        } else if (Transfer.count(vm) > 0) {
          printResults();
        }
      }
    }
    if (input instanceof PlainInput) {
      streams.output().print("\n");
    }
  }

  private long readUntilKept() {
    while (true) {
      try {
        return read();
      } catch (InterruptedException expected) {
        // Start afresh.
      }
    }
  }

  /** A function, or a message, or {@link Word#NONE} at the end of the input. */
  private long read() throws InterruptedException {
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
    return Values.isString(chunk) && SyntaxError.isIncomplete(Strings.toJava(chunk));
  }

  private @Nullable String readLine(String variable, String standard) throws InterruptedException {
    long value = global(variable);
    String prompt = value == Word.NIL ? standard : Strings.toJava(ToString.of(call, value));
    streams.output().flushQuietly();
    return input.readLine(prompt);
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

  /** Lines that no terminal has shown are echoed, as readline does, to make a transcript. */
  private record PlainInput(Streams streams, boolean echoes) implements Input {
    @Override
    public @Nullable String readLine(String prompt) {
      streams.output().print(prompt);
      String line = streams.readLine();
      if (line != null && echoes) {
        streams.output().print(line + "\n");
      }
      return line;
    }
  }
}
