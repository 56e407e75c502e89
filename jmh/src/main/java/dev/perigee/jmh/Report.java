package dev.perigee.jmh;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Runs the benchmarks and prints their results as Markdown tables. */
public final class Report {
  private static final String QUICK = "--quick";
  private static final List<String> TABLES =
      List.of("programs", "compiler", "techniques", "embedding");

  private final BiFunction<Class<?>, Enum<?>, Score> scores;
  private final StringBuilder text = new StringBuilder();

  Report(BiFunction<Class<?>, Enum<?>, Score> scores) {
    this.scores = scores;
  }

  public static void main(String[] arguments) {
    List<String> wanted = new ArrayList<>(List.of(arguments));
    Scores scores = new Scores(wanted.remove(QUICK));
    if (!TABLES.containsAll(wanted)) {
      System.err.println("usage: bin/benchmark [--quick] [" + String.join("] [", TABLES) + "]");
      System.exit(1);
    }
    String tables = new Report(scores::of).write(wanted.isEmpty() ? TABLES : wanted);
    System.out.writeBytes(tables.getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  String write(List<String> tables) {
    for (String table : tables) {
      switch (table) {
        case "programs" -> programs();
        case "compiler" -> compiler();
        case "embedding" -> embedding();
        default -> techniques();
      }
    }
    return text.toString();
  }

  private void programs() {
    heading(1, "Program", "Interpreter (µs)", "Compiled (µs)", "Speed-up");
    for (Program program : Program.values()) {
      Score interpreted = scores.apply(InterpreterBenchmark.class, program);
      Score compiled = scores.apply(CompiledBenchmark.class, program);
      row(program.label(), interpreted, compiled, interpreted.over(compiled));
    }
  }

  private void compiler() {
    heading(1, "Program", "Compiling it (µs)", "Code (bytes)", "Code made (KB/s)");
    for (Program program : List.of(Program.OBJECTS, Program.STRINGS, Program.ARRAYS)) {
      Score score = scores.apply(CompilerBenchmark.class, program);
      long bytes = codeBytes(program, List.of());
      row(program.label(), score, bytes, Math.round(bytes / 1024.0 / (score.micros() / 1e6)));
    }
  }

  private void techniques() {
    heading(
        2, "Technique", "Program", "Off (µs)", "On (µs)", "Speed-up", "Off (bytes)", "On (bytes)");
    for (Technique technique : Technique.values()) {
      Score off = scores.apply(TechniqueBenchmark.class, technique);
      Score on = scores.apply(CompiledBenchmark.class, technique.program);
      row(
          technique.label,
          technique.program.label(),
          off,
          on,
          off.over(on),
          codeBytes(technique.program, technique.switches),
          codeBytes(technique.program, List.of()));
    }
  }

  private void embedding() {
    heading(1, "Operation", "LuaJ (ns)", "Perigee (ns)", "Speed-up");
    for (Crossing crossing : Crossing.values()) {
      Score luaj = scores.apply(LuajCrossingBenchmark.class, crossing);
      Score perigee = scores.apply(PerigeeCrossingBenchmark.class, crossing);
      row(crossing.label, luaj.inNanos(), perigee.inNanos(), luaj.over(perigee));
    }
  }

  private static long codeBytes(Program program, List<String> disabled) {
    try (Workload workload = Workload.compiled(program, disabled)) {
      return workload.settle().jit().compileAgain();
    }
  }

  /** The columns after the first few hold numbers. */
  private void heading(int names, Object... titles) {
    text.append('\n');
    row(titles);
    text.append("|---".repeat(names)).append("|--:".repeat(titles.length - names)).append("|\n");
  }

  private void row(Object... cells) {
    for (Object cell : cells) {
      text.append("| ").append(cell).append(' ');
    }
    text.append("|\n");
  }
}
