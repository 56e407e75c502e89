package dev.perigee.jmh;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.jit.tier.Jit;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.ProcessHost;
import dev.perigee.lua.lib.StandardLibraries;
import dev.perigee.lua.lib.base.Loader;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;
import java.util.Collection;
import java.util.Set;

/** A program loaded into a context of its own. */
final class Workload implements AutoCloseable {
  /** The JIT's usual threshold, which eager compilation would otherwise lower. */
  private static final int THRESHOLD = 1000;

  /** Enough calls for code that runs once in each to be compiled, and to settle. */
  private static final int SETTLING_RUNS = 2 * THRESHOLD;

  private final ProcessHost host = new ProcessHost();
  private final LuaContext context;
  private final int function;

  Workload(Program program, JitOptions jit) {
    context = Contexts.bare(new LuaOptions(LuaOptions.of(jit.mode()).heap(), jit));
    StandardLibraries.open(context, host);
    long chunk =
        Loader.load(context, program.source(), "=" + program.label(), "t", context.globals());
    function = context.heap().slots().strong(call(chunk));
  }

  static Workload interpreted(Program program) {
    return new Workload(program, JitOptions.of(JitOptions.Mode.OFF));
  }

  /** Compiles while the program waits, so that every run ends up with the same code. */
  static Workload compiled(Program program, Collection<String> disabled) {
    if (!JitOptions.passNames().containsAll(disabled)) {
      throw new IllegalArgumentException("an unknown pass is among " + disabled);
    }
    JitOptions.Stress usual = new JitOptions.Stress(THRESHOLD, 0);
    return new Workload(
        program, new JitOptions(JitOptions.Mode.EAGER, false, Set.copyOf(disabled), null, usual));
  }

  /** Runs until all that will be compiled has been, and fails if something could not be. */
  Workload settle() {
    for (int i = 0; i < SETTLING_RUNS; i++) {
      run();
    }
    if (!jit().statistics().bailouts().isEmpty()) {
      throw new IllegalStateException("not compiled: " + jit().statistics().bailouts());
    }
    return this;
  }

  /** Does the work once and gives its checksum. */
  long run() {
    long result = call(context.heap().slots().get(function));
    if (!Word.isInteger(result)) {
      throw new IllegalStateException("the checksum is no integer");
    }
    return Word.asInteger(result);
  }

  Jit jit() {
    return context.jit();
  }

  private long call(long callee) {
    Transfer.setCount(context.vm(), 0);
    boolean succeeded = context.tryCall(callee);
    long result = ValueLists.at(context.vm(), 0);
    if (!succeeded) {
      throw new IllegalStateException(Values.isString(result) ? Strings.toJava(result) : "error");
    }
    return result;
  }

  @Override
  public void close() {
    context.close();
    host.close();
  }
}
