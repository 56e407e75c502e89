package dev.perigee.jit.loops;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Access;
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
  private static final String WHAT = "merge with another counter";

  private CounterMerging() {}

  public static void run(Graph graph, boolean speculate, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    for (Loop loop : forest.loops().all()) {
      if (loop.header().phis().size() > 1) {
        if (speculate) {
          mergeTwins(graph, loop, new LoopRemarks(remarks, loop));
        }
        merge(graph, forest.evolutions().of(loop), new LoopRemarks(remarks, loop));
      }
    }
  }

  /**
   * Two phis that take the same value from the back edge are equal from the second iteration on.
   * Code that is entered in mid-loop gets them as separate arguments, so a guard says that they
   * are.
   */
  private static void mergeTwins(Graph graph, Loop loop, LoopRemarks remarks) {
    List<Node> phis = loop.header().phis();
    int entry = loop.header().predecessors().indexOf(loop.preheader());
    for (int later = phis.size() - 1; later > 0; later--) {
      Node phi = phis.get(later);
      for (Node earlier : phis.subList(0, later)) {
        if (phi.input(1 - entry) == earlier.input(1 - entry)
            && isIntegerArgument(phi.input(entry))
            && isIntegerArgument(earlier.input(entry))
            && Preheader.of(graph, loop).assumeEqual(phi.input(entry), earlier.input(entry))) {
          remarks.applied(phi, WHAT);
          phi.replaceWith(earlier);
          phis.remove(later);
          break;
        }
      }
    }
  }

  private static boolean isIntegerArgument(Node node) {
    Node word = node.op() == Op.UNBOX_INTEGER ? node.input(0) : null;
    return word != null
        && (word.op() == Op.INCOMING
            || word.op() == Op.LOAD
                && word.payload(Access.class).region().overlaps(Region.TRANSFER));
  }

  private static void merge(Graph graph, ScalarEvolution evolution, LoopRemarks remarks) {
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
          remarks.applied(phi, WHAT);
          phi.replaceWith(at.pure(Op.ADD, earlier, graph.constant(c.value())));
          header.phis().remove(phi);
          break;
        }
      }
    }
  }
}
