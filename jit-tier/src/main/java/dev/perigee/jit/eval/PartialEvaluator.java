package dev.perigee.jit.eval;

import dev.perigee.jit.code.Backend;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Program;

/** Turns a profiled function into a graph. */
public final class PartialEvaluator {
  private PartialEvaluator() {}

  public static Evaluation evaluate(
      GuestFunction function, int pc, Program program, Backend backend) {
    throw Bailout.limit("no evaluator");
  }
}
