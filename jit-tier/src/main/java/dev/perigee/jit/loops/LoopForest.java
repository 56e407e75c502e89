package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.scev.Evolutions;

/** A graph whose loops each have a preheader and one latch, with its analyses. */
record LoopForest(Graph graph, Dominators dominators, Loops loops, Evolutions evolutions) {
  static LoopForest of(Graph graph) {
    Dominators dominators = new Dominators(graph);
    Loops loops = new Loops(graph, dominators);
    if (Edges.normalize(graph, loops, dominators)) {
      dominators = new Dominators(graph);
      loops = new Loops(graph, dominators);
    }
    return new LoopForest(graph, dominators, loops, new Evolutions(dominators));
  }

  /** Whether every iteration that passes the exit tests runs the block. */
  boolean alwaysRuns(Block block, Loop loop) {
    return dominators.dominates(block, loop.latches().getFirst());
  }
}
