package dev.perigee.lua.tiers;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.jit.tier.JitStatistics;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.BaseLibrary;
import dev.perigee.lua.lib.base.CoroutineLibrary;
import dev.perigee.lua.lib.debug.DebugLibrary;
import dev.perigee.lua.lib.math.MathLibrary;
import dev.perigee.lua.lib.string.StringLibrary;
import dev.perigee.lua.lib.table.TableLibrary;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.LuaOptions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** A context that a test drives chunk by chunk, looking at the JIT and the heap in between. */
final class Lua implements AutoCloseable {
  final LuaContext context;
  private final List<String> dumps = new ArrayList<>();

  Lua(JitOptions.Mode mode, boolean strict, int gcStress, String... disabled) {
    this(new HeapOptions(1L << 30, gcStress, gcStress > 0), mode, strict, disabled);
  }

  Lua(HeapOptions heap, JitOptions.Mode mode, boolean strict, String... disabled) {
    this(heap, mode, strict, JitOptions.Stress.NONE, disabled);
  }

  Lua(
      HeapOptions heap,
      JitOptions.Mode mode,
      boolean strict,
      JitOptions.Stress stress,
      String... disabled) {
    context =
        Contexts.bare(
            new LuaOptions(
                heap, new JitOptions(mode, strict, Set.of(disabled), dumps::add, stress)));
    BaseLibrary.open(context);
    CoroutineLibrary.open(context);
    TableLibrary.open(context);
    StringLibrary.open(context);
    MathLibrary.open(context);
    DebugLibrary.open(context);
  }

  static Lua eager(String... disabled) {
    return new Lua(JitOptions.Mode.EAGER, true, 0, disabled);
  }

  /**
   * Runs a chunk named "test"; gives its results, which are strings or numbers, joined by commas.
   */
  String run(String source) {
    byte[] bytes = source.getBytes(StandardCharsets.ISO_8859_1);
    return call(context.load(Parser.parse(bytes, "=test"), context.globals(), false));
  }

  /** As {@link #run}, for a function and no arguments. */
  String call(long function) {
    long vm = context.vm();
    ValueLists.set(vm);
    boolean succeeded = context.tryCall(function);
    StringJoiner results = new StringJoiner(",");
    for (int i = 0; i < Transfer.count(vm); i++) {
      long value = Transfer.get(vm, i);
      assertTrue(Concatenation.accepts(value), LuaType.of(value)::text);
      results.add(
          Strings.toJava(Values.isString(value) ? value : Concatenation.ofNumber(vm, value)));
    }
    assertTrue(succeeded, results::toString);
    return results.toString();
  }

  /** Calls a global function from Java, so that it gets code of its own and is not inlined. */
  void warmUp(String global) {
    for (int i = 0; i < 8; i++) {
      call(global(global));
    }
  }

  long global(String name) {
    return Tables.get(context.vm(), context.globals(), name);
  }

  LuaFunction function(String global) {
    return context.functionOf(global(global));
  }

  JitStatistics statistics() {
    return context.jit().statistics();
  }

  /** How many of a global function's instructions the interpreter has run. */
  long interpreted(String global) {
    LuaFunction function = function(global);
    return IntStream.range(0, function.instructionCount())
        .mapToLong(pc -> function.instruction(pc).executions())
        .sum();
  }

  /** The optimized graph and the machine code of a global function's latest compilation. */
  String dump(String global) {
    String title = "function \"" + function(global).name() + "\"";
    String dump =
        dumps.reversed().stream()
            .filter(text -> text.contains(title))
            .findFirst()
            .orElseThrow(() -> new AssertionError(global + " has not been compiled"));
    return dump.substring(dump.indexOf("== optimized"));
  }

  long collections() {
    return context.heap().statistics().minor().count();
  }

  @Override
  public void close() {
    context.close();
  }
}
