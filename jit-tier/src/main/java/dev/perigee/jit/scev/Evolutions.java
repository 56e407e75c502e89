package dev.perigee.jit.scev;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import java.util.HashMap;
import java.util.Map;

/** The analyses of one graph's loops, each made when it is first asked for. */
public final class Evolutions {
  private final Dominators dominators;
  private final Map<Loop, ScalarEvolution> analyses = new HashMap<>();

  public Evolutions(Dominators dominators) {
    this.dominators = dominators;
  }

  /** The loop and those around it must each have a preheader and one latch. */
  public ScalarEvolution of(Loop loop) {
    ScalarEvolution analysis = analyses.get(loop);
    if (analysis == null) {
      Loop parent = loop.parent();
      analysis = new ScalarEvolution(loop, parent == null ? null : of(parent), dominators);
      analyses.put(loop, analysis);
    }
    return analysis;
  }
}
