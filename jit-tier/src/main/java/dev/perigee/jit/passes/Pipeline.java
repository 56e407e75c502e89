package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.code.Technique;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Verifier;
import dev.perigee.jit.loops.BoundsChecks;
import dev.perigee.jit.loops.CarriedLoads;
import dev.perigee.jit.loops.CounterMerging;
import dev.perigee.jit.loops.CountingDown;
import dev.perigee.jit.loops.InvariantMotion;
import dev.perigee.jit.loops.Polls;
import dev.perigee.jit.loops.Rematerialization;
import dev.perigee.jit.loops.StatepointBases;
import dev.perigee.jit.loops.StatepointVerifier;
import dev.perigee.jit.loops.StrengthReduction;
import dev.perigee.jit.loops.Unrolling;
import dev.perigee.jit.loops.Vectorization;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;

/** The table of passes, and the order in which they run. */
public final class Pipeline {
  /** Which graphs a pass has work in. */
  private enum When {
    ALWAYS,
    /** Another pass has changed the graph since this one last ran. */
    CHANGED,
    LOOPS,
    NO_LOOPS
  }

  /** A pass is named by its constant, in lower case and with hyphens. */
  private enum Pass {
    CONTROL_FLOW(When.ALWAYS),
    VALUE_NUMBERING(When.CHANGED),
    JUMP_THREADING(When.ALWAYS),
    LOOP_SPLITTING(When.LOOPS),
    UNSWITCHING(When.LOOPS),
    PHI_UNBOXING(When.ALWAYS),
    PEELING(When.LOOPS),
    ESCAPE_ANALYSIS(When.ALWAYS),
    SELECTS(When.ALWAYS),
    GUARD_MERGING(When.ALWAYS),
    INVARIANT_MOTION(When.LOOPS),
    COUNTER_MERGING(When.LOOPS),
    BOUNDS_CHECKS(When.LOOPS),
    CARRIED_LOADS(When.LOOPS),
    LOOP_POLLS(When.LOOPS),
    VECTORIZATION(When.LOOPS),
    UNROLLING(When.LOOPS),
    STRENGTH_REDUCTION(When.LOOPS),
    COUNTING_DOWN(When.LOOPS),
    ENTRY_POLLS(When.NO_LOOPS),
    DEAD_STORES(When.ALWAYS),
    BOX_SINKING(When.ALWAYS),
    SINKING(When.ALWAYS),
    DEAD_CODE(When.ALWAYS),
    REMATERIALIZATION(When.LOOPS),
    STATEPOINT_BASES(When.LOOPS);

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');
    private final When when;

    Pass(When when) {
      this.when = when;
    }

    /** Returns whether it may have left work for value numbering. */
    boolean run(Graph graph, PassOptions options) {
      switch (this) {
        case CONTROL_FLOW -> ControlFlow.run(graph);
        case VALUE_NUMBERING -> {
          ValueNumbering.run(graph);
          ControlFlow.run(graph);
          DeadCode.run(graph);
          return false;
        }
        case JUMP_THREADING -> {
          return JumpThreading.run(graph);
        }
        case LOOP_SPLITTING -> {
          return LoopSplitting.run(graph, options.speculate(), options.remarks());
        }
        case UNSWITCHING -> {
          return Unswitching.run(graph, options.speculate(), options.remarks());
        }
        case PHI_UNBOXING -> {
          return PhiUnboxing.run(graph, options.speculate());
        }
        case PEELING -> {
          return Peeling.run(graph, options.remarks());
        }
        case ESCAPE_ANALYSIS -> {
          return EscapeAnalysis.run(graph, options.speculate());
        }
        case SELECTS -> {
          return Selects.run(graph);
        }
        case INVARIANT_MOTION -> InvariantMotion.run(graph, options.speculate(), options.remarks());
        case COUNTER_MERGING -> CounterMerging.run(graph, options.speculate(), options.remarks());
        case BOUNDS_CHECKS -> BoundsChecks.run(graph, options.speculate(), options.remarks());
        case STRENGTH_REDUCTION -> StrengthReduction.run(graph, options.remarks());
        case GUARD_MERGING -> {
          GuardMerging.run(graph);
          return false;
        }
        case CARRIED_LOADS -> {
          if (CarriedLoads.run(graph, options.remarks())
              && PhiUnboxing.run(graph, options.speculate())) {
            VALUE_NUMBERING.run(graph, options);
          }
        }
        case LOOP_POLLS -> Polls.run(graph, options.remarks());
        case VECTORIZATION -> Vectorization.run(graph, options.remarks());
        case UNROLLING -> {
          Unrolling.run(graph, options.remarks());
          DeadCode.run(graph);
        }
        case COUNTING_DOWN -> {
          DeadCode.run(graph);
          CountingDown.run(graph, options.remarks());
        }
        case ENTRY_POLLS -> EntryPolls.run(graph);
        case DEAD_STORES -> DeadStores.run(graph);
        case SINKING -> Sinking.run(graph);
        case BOX_SINKING -> BoxSinking.run(graph);
        case DEAD_CODE -> DeadCode.run(graph);
        case REMATERIALIZATION -> Rematerialization.run(graph);
        case STATEPOINT_BASES -> {
          StatepointBases.run(graph);
          if (options.verify()) {
            StatepointVerifier.verify(graph);
          }
        }
      }
      return true;
    }
  }

  /**
   * No jump is threaded once states hold virtual objects. No load may move after the bounds checks,
   * nor be forwarded after strength reduction.
   */
  private static final List<Pass> ORDER =
      List.of(
          Pass.CONTROL_FLOW,
          Pass.VALUE_NUMBERING,
          Pass.JUMP_THREADING,
          Pass.PHI_UNBOXING,
          Pass.VALUE_NUMBERING,
          Pass.LOOP_SPLITTING,
          Pass.UNSWITCHING,
          Pass.VALUE_NUMBERING,
          Pass.PEELING,
          Pass.VALUE_NUMBERING,
          Pass.ESCAPE_ANALYSIS,
          Pass.PHI_UNBOXING,
          Pass.SELECTS,
          Pass.VALUE_NUMBERING,
          Pass.GUARD_MERGING,
          Pass.INVARIANT_MOTION,
          Pass.VALUE_NUMBERING,
          Pass.INVARIANT_MOTION,
          Pass.COUNTER_MERGING,
          Pass.BOUNDS_CHECKS,
          Pass.VALUE_NUMBERING,
          Pass.CARRIED_LOADS,
          Pass.LOOP_POLLS,
          Pass.VECTORIZATION,
          Pass.UNROLLING,
          Pass.STRENGTH_REDUCTION,
          Pass.COUNTING_DOWN,
          Pass.ENTRY_POLLS,
          Pass.DEAD_STORES,
          Pass.BOX_SINKING,
          Pass.DEAD_CODE,
          Pass.SINKING,
          Pass.REMATERIALIZATION,
          Pass.STATEPOINT_BASES);

  /** The passes that a draft gets: most of the gain for under half of the time. */
  private static final Set<Pass> IN_DRAFTS =
      Set.of(
          Pass.CONTROL_FLOW,
          Pass.VALUE_NUMBERING,
          Pass.PHI_UNBOXING,
          Pass.GUARD_MERGING,
          Pass.ENTRY_POLLS,
          Pass.BOX_SINKING,
          Pass.DEAD_CODE);

  private Pipeline() {}

  /** Adds the names of the passes that a draft goes without. */
  public static void disableForDraft(Set<String> disabled) {
    for (Pass pass : Pass.values()) {
      if (!IN_DRAFTS.contains(pass)) {
        disabled.add(pass.label);
      }
    }
  }

  public static void optimize(Graph graph, PassOptions options) {
    boolean hasLoops = !new Loops(graph, new Dominators(graph)).all().isEmpty();
    boolean changed = true;
    for (Pass pass : ORDER) {
      boolean hasWork =
          switch (pass.when) {
            case ALWAYS -> true;
            case CHANGED -> changed;
            case LOOPS -> hasLoops;
            case NO_LOOPS -> !hasLoops;
          };
      // Code is wrong without its bases.
      if (hasWork && (pass == Pass.STATEPOINT_BASES || !options.disabled().contains(pass.label))) {
        changed = pass.run(graph, options) || changed && pass != Pass.VALUE_NUMBERING;
        finish(pass, graph, options);
      }
    }
  }

  private static void finish(Pass pass, Graph graph, PassOptions options) {
    if (options.verify()) {
      try {
        Verifier.verify(graph);
      } catch (IllegalStateException e) {
        throw new IllegalStateException("after " + pass.label + ": " + e.getMessage(), e);
      }
    }
    BiConsumer<String, Graph> afterPass = options.afterPass();
    if (afterPass != null) {
      afterPass.accept(pass.label, graph);
    }
  }

  /** Each name once, though a pass may run several times. */
  public static List<String> passNames() {
    List<String> names = new ArrayList<>();
    for (Pass pass : Pass.values()) {
      names.add(pass.label);
    }
    for (Technique technique : Technique.values()) {
      names.add(technique.label());
    }
    return names;
  }
}
