package dev.perigee.lua.inspect;

import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.jit.trace.CompilationTrace;
import dev.perigee.jit.trace.Deoptimization;
import dev.perigee.jit.trace.JitObserver;
import dev.perigee.lua.runtime.LuaContext;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps what the JIT did, within fixed limits. */
final class Journal implements JitObserver {
  static final int MAX_COMPILATIONS = 5000;
  static final int MAX_SETBACKS = 2000;

  /** Past this much compressed text, compilations leave only their remarks. */
  static final long MAX_PACKED_BYTES = 96 << 20;

  /**
   * Compiled code gave way to the interpreter.
   *
   * @param line null if none of the user's is to blame
   */
  record Setback(@Nullable Line line, String cause, Definition code, boolean dropped) {}

  final List<CompilationTrace> compilations = new ArrayList<>();

  /** With how often each happened, in the order of their first times. */
  final Map<Setback, Long> setbacks = new LinkedHashMap<>();

  private final LuaContext context;
  private final Sources sources;
  private final Map<MachineCode, Definition> owners = new IdentityHashMap<>();
  private final Map<MachineCode, Setback> fates = new IdentityHashMap<>();
  private int started;
  private long packedBytes;

  Journal(LuaContext context, Sources sources) {
    this.context = context;
    this.sources = sources;
  }

  /** What made a piece of code be dropped, if anything did. */
  @Nullable Setback fateOf(@Nullable MachineCode code) {
    return fates.get(code);
  }

  @Override
  public @Nullable CompilationTrace newTrace(GuestFunction function, int pc) {
    if (started == MAX_COMPILATIONS) {
      return null;
    }
    started++;
    return new CompilationTrace(function, pc, packedBytes < MAX_PACKED_BYTES);
  }

  @Override
  public void onFinished(CompilationTrace trace) {
    compilations.add(trace);
    packedBytes += trace.packedBytes();
    if (trace.code() != null) {
      owners.put(trace.code(), sources.define(trace.entry().function()));
    }
  }

  @Override
  public void onDeoptimization(MachineCode code, Deoptimization event) {
    record(code, event.point(), event.cause(), !event.keepsCode());
  }

  /** With no failed guard, the interpreter's current instruction has broken an assumption. */
  @Override
  public void onDropped(MachineCode code) {
    if (fates.containsKey(code)) {
      return;
    }
    CallStack stack = context.coroutines().running().stack();
    if (isCollecting()) {
      record(code, null, "a function or table that it relied on was collected", true);
    } else {
      SourcePoint point = new SourcePoint(null, stack.function(), stack.pc());
      record(code, point, "a change to a variable, field or method that had been constant", true);
    }
  }

  private static boolean isCollecting() {
    return Sampler.activityOf(Thread.currentThread().getStackTrace()) == Activity.COLLECTOR;
  }

  private void record(MachineCode code, @Nullable SourcePoint at, String cause, boolean dropped) {
    Definition owner = owners.get(code);
    if (owner != null) {
      Setback setback = new Setback(sources.lineOf(at), cause, owner, dropped);
      if (dropped) {
        fates.put(code, setback);
      }
      if (setbacks.size() < MAX_SETBACKS || setbacks.containsKey(setback)) {
        setbacks.merge(setback, 1L, Long::sum);
      }
    }
  }
}
