package dev.perigee.jit.tier;

import dev.perigee.jit.code.Exit;
import dev.perigee.jit.trace.Deoptimization;
import java.util.Map;
import java.util.TreeMap;

/** What the JIT has done for one context. Only the context's thread changes it. */
public final class JitStatistics {
  private final Map<String, Integer> bailouts = new TreeMap<>();
  private final Map<String, Integer> deoptimizations = new TreeMap<>();
  private final long[] exits = new long[Exit.values().length];
  private int functions;
  private int loops;
  private int invalidations;
  private long codeBytes;
  private long compileNanos;

  /** Compilations entered at a function's start. */
  public int functions() {
    return functions;
  }

  /** Compilations entered at a loop, by on-stack replacement. */
  public int loops() {
    return loops;
  }

  public int invalidations() {
    return invalidations;
  }

  public long codeBytes() {
    return codeBytes;
  }

  public long compileNanos() {
    return compileNanos;
  }

  /** How often each function failed to compile for each reason. */
  public Map<String, Integer> bailouts() {
    return bailouts;
  }

  /** In how many compilations a guard has failed at each place for each reason. */
  public Map<String, Integer> deoptimizations() {
    return deoptimizations;
  }

  public long exits(Exit kind) {
    return exits[kind.ordinal()];
  }

  void countExit(Exit kind) {
    exits[kind.ordinal()]++;
  }

  void countCompilation(boolean loop, int bytes) {
    loops += loop ? 1 : 0;
    functions += loop ? 0 : 1;
    codeBytes += bytes;
  }

  /** With {@code namesGuard}, it also says which method of the nodes made the guard. */
  void countDeoptimization(Deoptimization event, boolean namesGuard) {
    String guard = namesGuard ? " [" + event.reason().text() + "]" : "";
    count(deoptimizations, event.place() + ": " + event.cause() + guard);
  }

  void countInvalidation() {
    invalidations++;
  }

  void addCompileTime(long nanos) {
    compileNanos += nanos;
  }

  /** Keeps the number of distinct causes bounded in a process that runs for long. */
  static void count(Map<String, Integer> causes, String cause) {
    String key = causes.size() < 1000 || causes.containsKey(cause) ? cause : "others";
    causes.put(key, causes.getOrDefault(key, 0) + 1);
  }
}
