package dev.perigee.jmh;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each JMH benchmark when its score is first asked for. */
final class Scores {
  private static final TimeValue QUICK_ITERATION = TimeValue.milliseconds(250);
  private static final int QUICK_MEASUREMENTS = 6;
  private static final int WARMUPS = 6;

  /** HotSpot needs longer for the compiler than for the interpreter's loop. */
  private static final int COMPILER_WARMUP_FACTOR = 6;

  private final boolean quick;
  private final Map<String, Score> known = new HashMap<>();

  Scores(boolean quick) {
    this.quick = quick;
  }

  /** The parameter is named after its type. */
  Score of(Class<?> benchmark, Enum<?> parameter) {
    String name = benchmark.getSimpleName() + " " + parameter;
    return known.computeIfAbsent(name, _ -> measure(name, benchmark, parameter));
  }

  private Score measure(String name, Class<?> benchmark, Enum<?> parameter) {
    System.err.println("running " + name);
    String field = parameter.getDeclaringClass().getSimpleName().toLowerCase(Locale.ROOT);
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark.getName() + "."))
            .param(field, parameter.name())
            .verbosity(VerboseMode.SILENT)
            .shouldFailOnError(true);
    if (quick) {
      options.forks(1).warmupTime(QUICK_ITERATION).measurementTime(QUICK_ITERATION);
      options.measurementIterations(QUICK_MEASUREMENTS);
    }
    options.warmupIterations(
        WARMUPS * (benchmark == CompilerBenchmark.class ? COMPILER_WARMUP_FACTOR : 1));
    try {
      Result<?> result = new Runner(options.build()).runSingle().getPrimaryResult();
      return new Score(result.getScore(), result.getScoreError());
    } catch (RunnerException e) {
      throw new IllegalStateException(name + " failed", e);
    }
  }
}
