package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import java.util.ArrayList;
import java.util.List;

/** Replaces each counter that stays a constant away from an earlier one by that one's sum. */
public final class CounterMerging {
  private CounterMerging() {}

  public static void run(Graph graph, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    for (Loop loop : forest.loops().all()) {
      if (loop.header().phis().size() > 1) {
        merge(graph, forest.evolutions().of(loop), remarks);
      }
    }
  }

  private static void merge(Graph graph, ScalarEvolution evolution, Remarks remarks) {
    Block header = evolution.loop().header();
    List<Node> counters = new ArrayList<>();
    for (Node phi : header.phis()) {
      if (evolution.of(phi) instanceof Scev.Recurrence) {
        counters.add(phi);
      }
    }
    Inserter at = new Inserter(graph, header.nodes().getFirst());
    for (int later = counters.size() - 1; later > 0; later--) {
      Node phi = counters.get(later);
      for (Node earlier : counters.subList(0, later)) {
        if (Algebra.subtract(evolution.of(phi), evolution.of(earlier)) instanceof Scev.Constant c) {
          remarks.applied(phi, "merge with another counter");
          phi.replaceWith(at.pure(Op.ADD, earlier, graph.constant(c.value())));
          header.phis().remove(phi);
          break;
        }
      }
    }
  }
}
