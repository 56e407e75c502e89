package dev.perigee.jit.eval;

import dev.perigee.jit.guest.GuestFunction;
import java.util.IdentityHashMap;
import java.util.Map;

/** Decides which calls of one graph are inlined. Sizes are counts of instructions that have run. */
final class Inliner {
  /** A body this small costs no more than the call that it replaces. */
  private static final int TRIVIAL_SIZE = 14;

  private static final int MAX_SIZE = 220;
  private static final int MAX_RECURSIVE_SIZE = 60;
  private static final int BUDGET = 900;
  private static final int HARD_BUDGET = 2500;
  private static final int MAX_DEPTH = 12;
  private static final int HARD_MAX_DEPTH = 24;
  private static final int MAX_ROOT_SIZE = 8000;

  /** A call this much colder than the root's hottest instruction is not worth the space. */
  private static final double COLD_SHARE = 0.01;

  private final Map<GuestFunction, Integer> sizes = new IdentityHashMap<>();
  private double hottest = 1;
  private int spent;

  Inliner(Scope root) {
    spent = sizeOf(root.function);
    if (spent > MAX_ROOT_SIZE) {
      throw Bailout.limit("too large");
    }
    spent = Math.min(spent, BUDGET / 2);
    for (int pc = 0; pc < root.function.instructionCount(); pc++) {
      hottest = Math.max(hottest, root.frequency(pc));
    }
  }

  /** Charges the budget if it says yes. */
  boolean admit(GuestFunction callee, Scope caller, double frequency) {
    GuestFunction.Inlining wish = callee.inlining();
    if (wish == GuestFunction.Inlining.NEVER || caller.depth >= HARD_MAX_DEPTH) {
      return false;
    }
    int size = sizeOf(callee);
    boolean admitted =
        wish == GuestFunction.Inlining.ALWAYS || pays(callee, caller, size, frequency / hottest);
    spent += admitted ? size : 0;
    return admitted;
  }

  private boolean pays(GuestFunction callee, Scope caller, int size, double share) {
    int copies = 0;
    for (Scope scope = caller; scope != null; scope = scope.parent) {
      copies += scope.function == callee ? 1 : 0;
    }
    if (copies > 1 || copies == 1 && size > MAX_RECURSIVE_SIZE) {
      return false;
    } else if (size <= TRIVIAL_SIZE) {
      return spent < HARD_BUDGET;
    }
    // The fuller the graph, the hotter a call must be.
    double used = (double) (spent + size) / BUDGET;
    return size <= MAX_SIZE
        && caller.depth < MAX_DEPTH
        && used <= 1
        && share >= Math.max(COLD_SHARE, used * used / 4);
  }

  private int sizeOf(GuestFunction function) {
    Integer known = sizes.get(function);
    if (known == null) {
      int size = 0;
      for (int pc = 0; pc < function.instructionCount(); pc++) {
        size += function.instruction(pc).executions() > 0 ? 1 : 0;
      }
      known = size;
      sizes.put(function, known);
    }
    return known;
  }
}
