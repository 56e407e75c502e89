package dev.perigee.jit.eval;

import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.ir.SourcePoint;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which calls of one graph are inlined. Sizes are counts of instructions that have run. */
final class Inliner {
  /** A body this small costs no more than the call that it replaces. */
  private static final int TRIVIAL_SIZE = 14;

  private static final int MAX_SIZE = 220;
  private static final int MAX_RECURSIVE_SIZE = 90;
  private static final int MAX_RECURSIVE_COPIES = 3;
  private static final int BUDGET = 900;
  private static final int HARD_BUDGET = 2500;
  private static final int MAX_DEPTH = 12;
  private static final int HARD_MAX_DEPTH = 24;
  private static final int MAX_ROOT_SIZE = 8000;

  /** A call this much colder than the root's hottest instruction is not worth the space. */
  private static final double COLD_SHARE = 0.01;

  private static final String TOO_DEEP = "the calls are nested too deeply";
  private static final String FULL = "the caller has grown too large";

  private final Set<String> disabled;
  private final InliningLog log;
  private final Map<GuestFunction, Integer> sizes = new IdentityHashMap<>();
  private final Set<GuestFunction> functions = new HashSet<>();
  private double hottest = 1;
  private int spent;

  Inliner(Scope root, Set<String> disabled, InliningLog log) {
    this.disabled = disabled;
    this.log = log;
    functions.add(root.function);
    spent = sizeOf(root.function);
    if (spent > MAX_ROOT_SIZE) {
      throw Bailout.limit("too large");
    }
    spent = Math.min(spent, BUDGET / 2);
    for (int pc = 0; pc < root.function.instructionCount(); pc++) {
      hottest = Math.max(hottest, root.frequency(pc));
    }
  }

  /** Charges the budget if it says yes, which it never does to an unknown callee. */
  boolean admit(SourcePoint call, @Nullable GuestFunction callee, Scope caller, double frequency) {
    String objection =
        callee == null
            ? "too many different functions are called here"
            : objection(callee, caller, frequency / hottest);
    if (objection != null) {
      log.notInlined(call, callee, objection);
      return false;
    }
    log.inlined(call, callee);
    functions.add(callee);
    spent += sizeOf(callee);
    return true;
  }

  private @Nullable String objection(GuestFunction callee, Scope caller, double share) {
    GuestFunction.Inlining wish = callee.inlining();
    if (wish == GuestFunction.Inlining.NEVER) {
      return callee.hasSource() ? "it had not run yet" : "it is not made to be inlined";
    } else if (caller.depth >= HARD_MAX_DEPTH) {
      return TOO_DEEP;
    } else if (wish == GuestFunction.Inlining.ALWAYS) {
      return null;
    } else if (disabled.contains(PartialEvaluator.INLINING)) {
      return "inlining is disabled";
    }
    int size = sizeOf(callee);
    int copies = 0;
    for (Scope scope = caller; scope != null; scope = scope.parent) {
      copies += scope.function == callee ? 1 : 0;
    }
    // Most calls of a recursion are near its leaves, so a small one pays for several levels.
    if (copies > MAX_RECURSIVE_COPIES || copies * size > MAX_RECURSIVE_SIZE) {
      return "it is recursive";
    } else if (size <= TRIVIAL_SIZE && !disabled.contains(PartialEvaluator.TRIVIAL_INLINING)) {
      return spent < HARD_BUDGET ? null : FULL;
    } else if (size > MAX_SIZE) {
      return "it is too large";
    } else if (caller.depth >= MAX_DEPTH) {
      return TOO_DEEP;
    }
    // The fuller the graph, the hotter a call must be.
    double used = (double) (spent + size) / BUDGET;
    if (used > 1) {
      return FULL;
    }
    if (share < Math.max(COLD_SHARE, used * used / 4)) {
      return "the call is too rare";
    }
    return disabled.contains(PartialEvaluator.HURRY) ? "the compiler had other work waiting" : null;
  }

  /** The slots of the root and of all that has been admitted. */
  int[] functionSlots() {
    int[] slots = new int[functions.size()];
    int count = 0;
    for (GuestFunction function : functions) {
      slots[count++] = function.slot();
    }
    return slots;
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
