package dev.perigee.lua.cli;

import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.ProcessHost;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.lib.Shutdown;
import dev.perigee.lua.lib.StandardLibraries;
import dev.perigee.lua.lib.io.Streams;
import dev.perigee.lua.lib.load.PackageLibrary;
import dev.perigee.lua.runtime.LuaContext;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of the command, from its words to its exit code. */
final class Command implements AutoCloseable, Consumer<String> {
  static final String NAME = "perigee";
  static final int FAILURE = 1;

  private final ProcessHost host;
  private final Interrupts interrupts;
  private @Nullable LuaContext opened;

  Command(ProcessHost host, Interrupts interrupts) {
    this.host = host;
    this.interrupts = interrupts;
  }

  /** Takes the words after the command's name, one byte in each char. */
  int run(List<String> words) {
    try {
      Options options = new Options(words);
      if (options.has("--help")) {
        write(host.standardOutput(), Options.USAGE);
        return 0;
      }
      return run(options);
    } catch (UsageError e) {
      accept(NAME + ": " + e.getMessage() + "\n" + Options.USAGE);
    } catch (HeapExhausted | OutOfMemoryError e) {
      accept(NAME + ": not enough memory");
    } catch (ProgramExit exit) {
      return exit.status();
    }
    return FAILURE;
  }

  private int run(Options options) {
    LuaContext context = Contexts.bare(options.forContext(this));
    opened = context;
    if (options.has("-E")) {
      Tables.set(context.vm(), context.registry(), PackageLibrary.IGNORES_ENVIRONMENT, Word.TRUE);
    }
    Streams streams = StandardLibraries.open(context, host);
    Inspection inspection =
        options.inspects() ? new Inspection(options, context, host, this) : null;
    if (inspection != null && !inspection.start()) {
      return FAILURE;
    }
    int status;
    try {
      status = runToEnd(new Program(options, new Session(context, streams, host, interrupts)));
      status = Shutdown.run(context, status);
    } finally {
      streams.finish();
      if (options.has("--jit-stats")) {
        accept(StatisticsReport.of(context));
      }
      if (inspection != null) {
        inspection.finish();
      }
    }
    return status == 0 && inspection != null && inspection.failed() ? FAILURE : status;
  }

  private static int runToEnd(Program program) {
    try {
      return program.run() ? 0 : FAILURE;
    } catch (ProgramExit exit) {
      if (!exit.closesState()) {
        throw exit;
      }
      return exit.status();
    }
  }

  /** Writes whole lines to standard error, from any thread. */
  @Override
  public void accept(String text) {
    write(host.standardError(), text.endsWith("\n") ? text : text + "\n");
  }

  private static void write(Channel channel, String text) {
    try {
      channel.write(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
    } catch (HostException expected) {
      // There is nowhere left to complain.
    }
  }

  /** Frees the state, which a process that is about to end need not do. */
  @Override
  public void close() {
    if (opened != null) {
      opened.close();
    }
  }
}
