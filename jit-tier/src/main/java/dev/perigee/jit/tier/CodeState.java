package dev.perigee.jit.tier;

import dev.perigee.jit.guest.GuestFunction;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How hot one function is, and the code that it has. */
public final class CodeState {
  final GuestFunction function;

  /** Code for on-stack replacement, by the pc of its loop head. */
  final Map<Integer, CompiledCode> loops = new HashMap<>(0);

  @Nullable CompiledCode entry;

  /** Calls and back edges in the interpreter since the code was last dropped. */
  int heat;

  int threshold;
  int recompilations;
  boolean speculates = true;
  boolean queued;

  CodeState(GuestFunction function, int threshold) {
    this.function = function;
    this.threshold = threshold;
  }
}
