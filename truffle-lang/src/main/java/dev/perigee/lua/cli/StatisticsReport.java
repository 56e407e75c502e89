package dev.perigee.lua.cli;

import dev.perigee.gc.heap.HeapStatistics;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.tier.JitStatistics;
import dev.perigee.lua.number.FloatFormat;
import dev.perigee.lua.runtime.LuaContext;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The text of {@code --jit-stats}. */
final class StatisticsReport {
  private final StringBuilder text = new StringBuilder();

  private StatisticsReport() {}

  static String of(LuaContext context) {
    JitStatistics jit = context.jit().statistics();
    HeapStatistics heap = context.heap().statistics();
    StatisticsReport report = new StatisticsReport();
    report.line("functions compiled", jit.functions());
    report.line("loops compiled", jit.loops());
    report.line("machine code", jit.codeBytes() + " bytes");
    report.line("compile time", milliseconds(jit.compileNanos()));
    report.causes("bailouts", jit.bailouts());
    report.causes("deoptimizations", jit.deoptimizations());
    report.line("invalidations", jit.invalidations());
    Map<String, Long> exits = new LinkedHashMap<>();
    for (Exit exit : Exit.values()) {
      exits.put(exit.name().toLowerCase(Locale.ROOT), jit.exits(exit));
    }
    report.causes("exits to Java", exits);
    report.pauses("minor collections", heap.minor());
    report.pauses("major collections", heap.major());
    return report.text.toString();
  }

  private void line(String label, Object value) {
    text.append(label).append(": ").append(value).append('\n');
  }

  private void causes(String label, Map<String, ? extends Number> counts) {
    line(label, counts.values().stream().mapToLong(Number::longValue).sum());
    counts.forEach(
        (cause, count) -> {
          if (count.longValue() > 0) {
            text.append("  ").append(count).append(' ').append(cause).append('\n');
          }
        });
  }

  private void pauses(String label, HeapStatistics.Pauses pauses) {
    String total = milliseconds(pauses.totalNanos());
    String longest = milliseconds(pauses.longestNanos());
    line(label, pauses.count() + " (" + total + " in all, longest " + longest + ")");
  }

  private static String milliseconds(long nanos) {
    return FloatFormat.format(nanos / 1e6, 'f', 1, false) + " ms";
  }
}
