package dev.perigee.lua.cli;

import dev.perigee.lua.boot.CommandLine;
import dev.perigee.lua.boot.Signals;
import dev.perigee.lua.host.ProcessHost;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The process: its arguments, signals and exit code. */
public final class Main implements Runnable {
  /** For the parser and for callbacks; Lua's own calls do not use it. */
  private static final long STACK_BYTES = 256L << 20;

  private static final long SHORT_RUN_MILLIS = 80;

  private final String[] arguments;
  private final Interrupts interrupts = new Interrupts();
  private int status = Command.FAILURE;

  private Main(String[] arguments) {
    this.arguments = arguments;
  }

  public static void main(String[] arguments) throws InterruptedException {
    Main main = new Main(arguments);
    Thread program = new Thread(null, main, "lua", STACK_BYTES);
    program.start();
    // This takes a while, which the program need not wait for.
    if (!Signals.handle("INT", main.interrupts)) {
      // A shell starts background jobs with the signal ignored; lua takes it all the same.
      ProcessHost.stopIgnoringInterrupts();
      Signals.handle("INT", main.interrupts);
    }
    program.join(SHORT_RUN_MILLIS);
    if (program.isAlive()) {
      OptimizerPriority.lower();
    }
    program.join();
    if (main.status != 0) {
      System.exit(main.status);
    }
  }

  @Override
  public void run() {
    List<String> words = new ArrayList<>();
    for (byte[] word : CommandLine.arguments(arguments)) {
      words.add(new String(word, StandardCharsets.ISO_8859_1));
    }
    try {
      status = new Command(new ProcessHost(), interrupts).run(words);
    } catch (RuntimeException | Error e) {
      System.err.println(Command.NAME + ": internal error: " + e);
      if (words.contains(Options.STRICT)) {
        e.printStackTrace(System.err);
      }
    }
  }
}
