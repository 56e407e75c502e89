package dev.perigee.jit.tier;

import dev.perigee.jit.guest.GuestFunction;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How hot one function is, and the code that it has. */
public final class CodeState {
  /** A failed guard costs about as much as this many calls or back edges in the interpreter. */
  static final int HEAT_PER_FAILURE = 10;

  final GuestFunction function;

  /** Code for on-stack replacement, by the pc of its loop head. */
  final Map<Integer, CompiledCode> loops = new HashMap<>(0);

  private final Map<Integer, Setbacks> setbacks = new HashMap<>(0);

  @Nullable CompiledCode entry;

  /** Calls and back edges in the interpreter since the code was last dropped. */
  int heat;

  int threshold;
  boolean queued;

  /** How many failed guards its code may have before it is compiled again. */
  int tolerance() {
    return Math.max(1, threshold / HEAT_PER_FAILURE);
  }

  /** The record of the code entered at this pc. */
  Setbacks setbacks(int pc) {
    Setbacks known = setbacks.get(pc);
    if (known == null) {
      known = new Setbacks();
      setbacks.put(pc, known);
    }
    return known;
  }

  CodeState(GuestFunction function, int threshold) {
    this.function = function;
    this.threshold = threshold;
  }
}
