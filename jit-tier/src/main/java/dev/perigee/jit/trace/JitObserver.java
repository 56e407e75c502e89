package dev.perigee.jit.trace;

import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.guest.GuestFunction;
import org.jspecify.annotations.Nullable;

/** Watches one context's JIT. Every call comes on the context's thread. */
public interface JitObserver {
  /** Asked before each compilation: where to record it, if anywhere. */
  @Nullable CompilationTrace newTrace(GuestFunction function, int pc);

  /** A traced compilation has ended, with code or without. */
  void onFinished(CompilationTrace trace);

  /** Compiled code leaves for the interpreter; unless it is kept, {@link #onDropped} follows. */
  void onDeoptimization(MachineCode code, Deoptimization deoptimization);

  void onDropped(MachineCode code);
}
