package dev.perigee.lua.inspect;

import dev.perigee.jit.code.MachineCode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the sampler found. Time goes to the innermost function, and to the innermost Lua line. */
final class Profile {
  /** Code that is compiled and dropped without end must not fill the memory. */
  private static final int MAX_PIECES_OF_CODE = 10_000;

  final Times all = new Times();
  final Map<Definition, Times> functions = new LinkedHashMap<>();
  final Map<Line, Times> lines = new LinkedHashMap<>();
  private final Map<MachineCode, Map<Integer, Long>> instructions = new IdentityHashMap<>();
  private int samples;

  void add(Activity activity, @Nullable Definition function, @Nullable Line line, long nanos) {
    samples++;
    all.add(activity, nanos);
    if (function != null) {
      functions.computeIfAbsent(function, _ -> new Times()).add(activity, nanos);
    }
    if (line != null) {
      lines.computeIfAbsent(line, _ -> new Times()).add(activity, nanos);
    }
  }

  void addInstruction(MachineCode code, int offset, long nanos) {
    if (instructions.size() < MAX_PIECES_OF_CODE || instructions.containsKey(code)) {
      instructions.computeIfAbsent(code, _ -> new HashMap<>()).merge(offset, nanos, Long::sum);
    }
  }

  int samples() {
    return samples;
  }

  /** Time by offset from the code's entry. */
  Map<Integer, Long> instructionsOf(@Nullable MachineCode code) {
    return instructions.getOrDefault(code, Map.of());
  }

  long nanosIn(@Nullable MachineCode code) {
    return instructionsOf(code).values().stream().mapToLong(Long::longValue).sum();
  }

  long nanosAt(Line line) {
    Times times = lines.get(line);
    return times == null ? 0 : times.total();
  }

  double percent(long nanos) {
    return 100.0 * nanos / Math.max(1, all.total());
  }

  /** Such as "12.5%". */
  String share(long nanos) {
    return String.format(Locale.ROOT, "%.1f%%", percent(nanos));
  }

  static <T> List<Map.Entry<T, Times>> hottest(Map<T, Times> times, int limit) {
    return times.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().total()))
        .limit(limit)
        .toList();
  }
}
