package dev.perigee.lua.fuzz;

import dev.perigee.lua.fuzz.Comparison.Fault;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Checks the programs of consecutive seeds. Threads share the seeds, and so the cost of warming up
 * the JVM, which is that of thousands of programs.
 */
final class Campaign {
  private static final int PROGRESS_INTERVAL = 5000;
  private static final long NO_SEED = -1;

  private final Grammar grammar = Grammar.standard();
  private final Path folder;
  private final long firstSeed;
  private final long maxPrograms;
  private final Duration maxTime;
  private final long start = System.nanoTime();
  private final Map<Setup, DoubleSummaryStatistics> shares = new EnumMap<>(Setup.class);
  private final StringBuilder shareRows = new StringBuilder();
  private long started;
  private long faults;
  private volatile boolean hasReference;

  Campaign(Path folder, long firstSeed, long maxPrograms, Duration maxTime) {
    this.folder = folder;
    this.firstSeed = firstSeed;
    this.maxPrograms = maxPrograms;
    this.maxTime = maxTime;
  }

  /** Returns whether it found no fault. */
  boolean run(int threads) throws IOException {
    Executor ownThread = task -> new Thread(task, "fuzz").start();
    List<CompletableFuture<Void>> workers = new ArrayList<>();
    for (int i = 1; i <= threads; i++) {
      Path running = folder.resolve("running-" + i);
      workers.add(CompletableFuture.runAsync(new Worker(running), ownThread));
    }
    workers.forEach(CompletableFuture::join);
    Files.writeString(folder.resolve("compiled.csv"), shareRows);
    summarize();
    return faults == 0;
  }

  /** The part of a program's instructions that ran compiled, as a mean over programs. */
  double meanCompiled(Setup setup) {
    return shares.get(setup).getAverage();
  }

  private final class Worker implements Runnable {
    private final Path running;
    private long seed;

    Worker(Path running) {
      this.running = running;
    }

    @Override
    public void run() {
      try (RandomAccessFile file = new RandomAccessFile(running.toFile(), "rw");
          Comparison comparison = new Comparison(noting(file))) {
        hasReference = comparison.hasReference();
        while ((seed = nextSeed()) != NO_SEED) {
          String source = Generator.program(grammar, seed).toString();
          Setup setup = Comparison.setupFor(seed);
          Fault fault = comparison.check(source, List.of(setup));
          if (fault == null) {
            passed(seed, setup, comparison.latestCompiled());
          } else {
            failed(seed, source, fault);
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** Overwrites one padded line, since truncating a file makes some file systems flush it. */
    private Consumer<Setup> noting(RandomAccessFile file) {
      return setup -> {
        try {
          file.seek(0);
          file.write("%-40s%n".formatted(seed + " " + setup).getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      };
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private synchronized long nextSeed() {
    if (started == maxPrograms || elapsed().compareTo(maxTime) >= 0) {
      return NO_SEED;
    }
    if (started > 0 && started % PROGRESS_INTERVAL == 0) {
      System.out.println(totals());
    }
    return firstSeed + started++;
  }

  private synchronized void passed(long seed, Setup setup, double compiled) {
    shares.computeIfAbsent(setup, s -> new DoubleSummaryStatistics()).accept(compiled);
    shareRows.append("%d,%s,%.3f%n".formatted(seed, setup, compiled));
  }

  private synchronized void failed(long seed, String source, Fault fault) throws IOException {
    faults++;
    Files.writeString(folder.resolve(seed + ".lua"), source);
    System.out.println(seed + " " + fault.setup() + ": " + fault.description());
  }

  private String totals() {
    Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    return "%d programs, %d faults, %d s, %d s of the JVM's CPU time"
        .formatted(started, faults, elapsed().toSeconds(), cpu.toSeconds());
  }

  private void summarize() {
    System.out.printf(
        "seeds %d to %d, %s the real Lua: %s%n",
        firstSeed, firstSeed + started - 1, hasReference ? "with" : "without", totals());
    shares.forEach(
        (setup, share) ->
            System.out.printf(
                "%-15s %6d passed, %3.0f%% compiled%n",
                setup, share.getCount(), 100 * share.getAverage()));
  }
}
