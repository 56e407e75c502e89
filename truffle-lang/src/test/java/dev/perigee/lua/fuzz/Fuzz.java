package dev.perigee.lua.fuzz;

import dev.perigee.lua.fuzz.Comparison.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The fuzzer's command line; docs/testing.md describes it. */
final class Fuzz {
  private static final String USAGE =
      "usage: run FIRST_SEED COUNT|SECONDSs [THREADS] | reduce SEED SETUP"
          + " | check FILE SETUP... | print SEED";

  private final Grammar grammar = Grammar.standard();
  private final Path folder = Path.of(System.getProperty("fuzz.folder", "target/fuzz"));
  private long seed;

  public static void main(String[] arguments) throws IOException {
    System.exit(new Fuzz().execute(List.of(arguments)) ? 0 : 1);
  }

  /** Returns whether it found no fault. */
  boolean execute(List<String> arguments) throws IOException {
    Files.createDirectories(folder);
    switch (arguments.isEmpty() ? "" : arguments.getFirst()) {
      case "run" -> {
        int threads = arguments.size() > 3 ? Integer.parseInt(arguments.get(3)) : 1;
        return run(Long.parseLong(arguments.get(1)), arguments.get(2), threads);
      }
      case "check" -> {
        List<Setup> setups = arguments.stream().skip(2).map(Setup::valueOf).toList();
        return check(Files.readString(folder.resolve(arguments.get(1))), setups);
      }
      case "reduce" -> reduce(Long.parseLong(arguments.get(1)), Setup.valueOf(arguments.get(2)));
      case "print" ->
          System.out.print(Generator.program(grammar, Long.parseLong(arguments.get(1))));
      default -> throw new IllegalArgumentException(USAGE);
    }
    return true;
  }

  /** The extent is a count of programs, or of seconds if it ends in "s". */
  private boolean run(long firstSeed, String extent, int threads) throws IOException {
    boolean timed = extent.endsWith("s");
    long programs = timed ? Long.MAX_VALUE : Long.parseLong(extent);
    Duration time = timed ? Duration.parse("PT" + extent) : ChronoUnit.FOREVER.getDuration();
    return new Campaign(folder, firstSeed, programs, time).run(threads);
  }

  private static boolean check(String source, List<Setup> setups) {
    try (Comparison comparison = new Comparison(setup -> {})) {
      Fault fault = comparison.check(source, setups);
      System.out.println(fault == null ? "passed" : fault.setup() + ": " + fault.description());
      return fault == null;
    }
  }

  private void reduce(long failingSeed, Setup setup) throws IOException {
    seed = failingSeed;
    Fragment program = Generator.program(grammar, seed);
    try (Comparison comparison = new Comparison(s -> {})) {
      Trials trials = new Trials(comparison, setup);
      if (trials.test(program.toString())) {
        Reducer.reduce(program, trials);
        System.out.print(program);
      } else {
        System.out.println("the program passes");
      }
      Files.delete(folder.resolve(trials.journal));
    }
  }

  /**
   * Tells the reducer whether a program fails as the first one did. Each trial is put down as a
   * crash before it runs, so a reduction that the JVM does not survive goes on when started again.
   */
  private final class Trials implements Predicate<String> {
    private static final String CRASH = "crash";

    private final Comparison comparison;
    private final Setup setup;
    private final String journal = seed + ".journal";
    private final List<String> verdicts = new ArrayList<>();
    private int next;

    Trials(Comparison comparison, Setup setup) throws IOException {
      this.comparison = comparison;
      this.setup = setup;
      if (Files.exists(folder.resolve(journal))) {
        verdicts.addAll(Files.readAllLines(folder.resolve(journal)));
      }
    }

    @Override
    public boolean test(String source) {
      if (next == verdicts.size()) {
        verdicts.add(CRASH);
        write(journal, String.join("\n", verdicts) + "\n");
        Fault fault = comparison.check(source, List.of(setup));
        verdicts.set(next, fault == null ? "" : fault.setup() + " " + fault.kind());
      }
      String verdict = verdicts.get(next++);
      boolean fails = !verdict.isEmpty() && verdict.equals(verdicts.getFirst());
      if (fails) {
        write(seed + "-reduced.lua", source);
      }
      return fails;
    }
  }

  private void write(String name, String text) {
    try {
      Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
