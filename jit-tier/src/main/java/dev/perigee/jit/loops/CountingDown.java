package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.ArrayList;
import java.util.List;

/**
 * Replaces a counter that only the exit test still uses by one that goes down to zero, so that the
 * limit needs no register.
 */
public final class CountingDown {
  private static final String WHAT = "count down";

  /** A shorter loop would not repay the work before and after it. */
  private static final double LEAST_TRIPS = 8;

  private CountingDown() {}

  /**
   * Expects no dead code, and leaves some. As after {@link StrengthReduction}, no load may move.
   */
  public static void run(Graph graph, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    List<CounterRemoval> removals = new ArrayList<>();
    for (Loop loop : forest.loops().all()) {
      if (loop.children().isEmpty() && loop.exits().size() == 1 && !LoopSize.isFinished(loop)) {
        ScalarEvolution evolution = forest.evolutions().of(loop);
        if (!evolution.tripCounts().isEmpty()) {
          consider(graph, evolution, new LoopRemarks(remarks, loop), removals);
        }
      }
    }
    for (CounterRemoval removal : removals) {
      removal.apply();
    }
  }

  private static void consider(
      Graph graph, ScalarEvolution evolution, LoopRemarks remarks, List<CounterRemoval> removals) {
    Loop loop = evolution.loop();
    TripCount count = evolution.tripCounts().getFirst();
    Node test = count.stay().node();
    if (test.input(0).isConstant() || test.input(1).isConstant()) {
      return;
    }
    CounterUses uses = new CounterUses(evolution, List.of(), test);
    String objection =
        LoopSize.trips(loop) < LEAST_TRIPS
            ? "the loop is too short"
            : uses.objectionToRetesting(count);
    if (objection != null) {
      remarks.declined(test, WHAT, objection);
      return;
    }
    remarks.applied(test, WHAT);
    Preheader preheader = Preheader.of(graph, loop);
    Scev passes = count.passes(preheader);
    Node first = Materializer.emit(preheader, passes);
    Node left = loop.header().add(graph.newNode(Op.PHI, Type.INT, first, first));
    Block latch = loop.latches().getFirst();
    Node next = Inserter.atEndOf(graph, latch).pure(Op.ADD, left, graph.constant(-1));
    left.setInput(loop.header().predecessors().indexOf(latch), next);
    Loop.Exit exit = loop.exits().getFirst();
    CounterRemoval.leaveWhenEqual(graph, count, exit, left, graph.constant(0));
    removals.add(new CounterRemoval(graph, uses, new Clock(left, null, passes, -1), exit));
  }
}
