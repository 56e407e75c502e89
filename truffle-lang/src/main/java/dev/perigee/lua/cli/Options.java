package dev.perigee.lua.cli;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.number.Numerals;
import dev.perigee.lua.runtime.LuaOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A parsed command line. */
final class Options {
  static final String STRICT = "--jit-strict";

  static final String USAGE =
      """
      usage: perigee [options] [script [args]]
      Available options are:
        -e stat   run the statement 'stat'
        -i        enter the prompt after running 'script'
        -l mod    require 'mod' into the global 'mod'
        -l g=mod  require 'mod' into the global 'g'
        -v        show the version
        -E        ignore LUA_INIT, LUA_PATH and LUA_CPATH
        -W        turn warnings on
        --        end the options
        -         end the options and run standard input
        --jit=on|off|eager      compile hot code (the default), nothing, or all at once
        --jit-stats             report on compilation and collection at exit
        --jit-dump              show the IR, assembly and maps of each compilation
        --jit-disable=PASS,...  leave out these compiler passes
        --profile               report at exit which functions and lines took the time
        --explain=FILE          write a web page of each line's time and what the JIT did
        --perf-map[=lines]      name the machine code for Linux perf, by function or by line
        --gc-stress[=N]         move objects at every Nth safepoint (default 1000)
        --max-heap=SIZE         limit Lua's memory, as in 64m or 2g (default 16g)
        --help                  show this text
      """;

  private static final int DEFAULT_STRESS_INTERVAL = 1000;

  /** An option that takes effect in its turn: e, l or W. */
  record Step(char letter, String argument) {}

  private final List<String> words;
  private final List<Step> steps = new ArrayList<>();
  private final Set<String> flags = new HashSet<>();
  private final Set<String> disabledPasses = new HashSet<>();
  private int next;
  private JitOptions.Mode mode = JitOptions.Mode.ON;
  private int stressInterval;
  private @Nullable String explainPath;
  private long maxHeap = LuaOptions.DEFAULT_MAX_HEAP;

  Options(List<String> words) throws UsageError {
    this.words = words;
    while (hasScript() && script().startsWith("-") && !script().equals("-") && !has("--")) {
      parse(words.get(next++));
    }
  }

  private void parse(String option) throws UsageError {
    switch (option) {
      case "--", "-i", "-v", "-E", "--help", "--jit-stats", "--jit-dump", STRICT, "--gc-verify" ->
          flags.add(option);
      case "--profile", "--perf-map", "--perf-map=lines" -> flags.add(option);
      case "-W" -> steps.add(new Step('W', ""));
      case "--gc-stress" -> stressInterval = DEFAULT_STRESS_INTERVAL;
      default -> {
        if (option.startsWith("-e") || option.startsWith("-l")) {
          flags.add(option.substring(0, 2));
          steps.add(new Step(option.charAt(1), argumentOf(option)));
        } else {
          parseSetting(option);
        }
      }
    }
  }

  private String argumentOf(String option) throws UsageError {
    if (option.length() > 2) {
      return option.substring(2);
    } else if (!hasScript() || script().startsWith("-")) {
      throw new UsageError("'" + option + "' needs argument");
    }
    return words.get(next++);
  }

  private void parseSetting(String option) throws UsageError {
    int start = option.indexOf('=') + 1;
    String value = option.substring(start);
    try {
      switch (option.substring(0, start)) {
        case "--jit=" -> mode = LuaOptions.parseMode(value);
        case "--explain=" -> explainPath = parsePath(value);
        case "--max-heap=" -> maxHeap = LuaOptions.parseSize(value);
        case "--gc-stress=" -> stressInterval = parseInterval(value);
        case "--jit-disable=" -> disable(List.of(value.split(",", -1)));
        default -> throw new UsageError("unrecognized option '" + option + "'");
      }
    } catch (IllegalArgumentException e) {
      throw new UsageError("bad option '" + option + "' (" + e.getMessage() + ")");
    }
  }

  private static String parsePath(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("a file name expected");
    }
    return text;
  }

  private static int parseInterval(String text) {
    if (Numerals.parse(text) instanceof Long count && count > 0 && count <= Integer.MAX_VALUE) {
      return count.intValue();
    }
    throw new IllegalArgumentException("a positive whole number expected");
  }

  private void disable(List<String> passes) {
    List<String> known = JitOptions.passNames();
    if (!known.containsAll(passes)) {
      throw new IllegalArgumentException(
          "the passes are " + String.join(", ", new LinkedHashSet<>(known)));
    }
    disabledPasses.addAll(passes);
  }

  /** Whether an option was given that has no value, or is -e or -l. */
  boolean has(String flag) {
    return flags.contains(flag);
  }

  /** Whether an {@link Inspection} is wanted. */
  boolean inspects() {
    return explainPath != null || has("--profile") || has("--jit-dump") || wantsPerfMap();
  }

  boolean wantsPerfMap() {
    return has("--perf-map") || has("--perf-map=lines");
  }

  @Nullable String explainPath() {
    return explainPath;
  }

  List<Step> steps() {
    return steps;
  }

  List<String> words() {
    return words;
  }

  boolean hasScript() {
    return next < words.size();
  }

  int scriptIndex() {
    return next;
  }

  private String script() {
    return words.get(next);
  }

  /** Null for standard input. */
  @Nullable String scriptPath() {
    return script().equals("-") && !has("--") ? null : script();
  }

  LuaOptions forContext(Consumer<String> dumps) {
    return new LuaOptions(
        new HeapOptions(maxHeap, stressInterval, has("--gc-verify")),
        new JitOptions(mode, has(STRICT), disabledPasses, has("--jit-dump") ? dumps : null));
  }
}
