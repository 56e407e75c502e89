package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Graph;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** The table of passes, and the order in which they run. */
public final class Pipeline {
  /** A pass is named by its constant, in lower case and with hyphens. */
  private enum Pass {
    DEAD_CODE;

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    void run(Graph graph, PassOptions options) {
      switch (this) {
        case DEAD_CODE -> DeadCode.run(graph);
      }
    }
  }

  private static final List<Pass> ORDER = List.of(Pass.DEAD_CODE);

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
