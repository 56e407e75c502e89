package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.loops.BoundsChecks;
import dev.perigee.jit.loops.CounterMerging;
import dev.perigee.jit.loops.InvariantMotion;
import dev.perigee.jit.loops.StatepointBases;
import dev.perigee.jit.loops.StatepointVerifier;
import dev.perigee.jit.loops.StrengthReduction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** The table of passes, and the order in which they run. */
public final class Pipeline {
  /** A pass is named by its constant, in lower case and with hyphens. */
  private enum Pass {
    DEAD_CODE,
    INVARIANT_MOTION,
    COUNTER_MERGING,
    BOUNDS_CHECKS,
    STRENGTH_REDUCTION,
    STATEPOINT_BASES;

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    void run(Graph graph, PassOptions options) {
      switch (this) {
        case DEAD_CODE -> DeadCode.run(graph);
        case INVARIANT_MOTION -> InvariantMotion.run(graph, options.speculate(), options.remarks());
        case COUNTER_MERGING -> CounterMerging.run(graph, options.remarks());
        case BOUNDS_CHECKS -> BoundsChecks.run(graph, options.speculate(), options.remarks());
        case STRENGTH_REDUCTION -> StrengthReduction.run(graph, options.remarks());
        case STATEPOINT_BASES -> {
          StatepointBases.run(graph);
          if (options.verify()) {
            StatepointVerifier.verify(graph);
          }
        }
      }
    }
  }

  /** No load may move after the bounds checks, nor be forwarded after strength reduction. */
  private static final List<Pass> ORDER =
      List.of(
          Pass.DEAD_CODE,
          Pass.INVARIANT_MOTION,
          Pass.COUNTER_MERGING,
          Pass.BOUNDS_CHECKS,
          Pass.DEAD_CODE,
          Pass.STRENGTH_REDUCTION,
          Pass.DEAD_CODE,
          Pass.STATEPOINT_BASES);

  private Pipeline() {}

  public static void optimize(Graph graph, PassOptions options) {
    for (Pass pass : ORDER) {
      if (!options.disabled().contains(pass.label)) {
        pass.run(graph, options);
        BiConsumer<String, Graph> afterPass = options.afterPass();
        if (afterPass != null) {
          afterPass.accept(pass.label, graph);
        }
      }
    }
  }

  /** Each name once, though a pass may run several times. */
  public static List<String> passNames() {
    List<String> names = new ArrayList<>();
    for (Pass pass : Pass.values()) {
      names.add(pass.label);
    }
    return names;
  }
}
