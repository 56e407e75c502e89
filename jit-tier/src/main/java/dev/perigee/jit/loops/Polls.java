package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.TripCount;
import org.jspecify.annotations.Nullable;

/** Removes the poll of each loop whose work, with that of the loops inside it, is bounded. */
public final class Polls {
  /** The nodes that may run between two polls: well under a millisecond, bar cache misses. */
  private static final long MAX_WORK = 1 << 18;

  private static final String WHAT = "remove the poll";

  private Polls() {}

  public static void run(Graph graph, Remarks remarks) {
    if (graph.helper() != null) {
      return;
    }
    LoopForest forest = LoopForest.of(graph);
    // By header: the most that one run of a loop adds to the time between polls around it.
    long[] work = new long[graph.blockCount()];
    for (Loop loop : forest.loops().all()) {
      Node poll = of(loop);
      long once = LoopSize.of(loop);
      for (Loop child : loop.children()) {
        once += work[child.header().id()];
      }
      // A loop that keeps its poll here may yet be cut into strips.
      work[loop.header().id()] = Math.min(MAX_WORK, FrontLoop.STRIP * once);
      if (poll == null) {
        continue;
      }
      LoopRemarks told = new LoopRemarks(remarks, loop);
      if (callsOrAllocates(loop)) {
        told.declined(WHAT, "the loop calls or allocates");
        continue;
      }
      long passes = mostPasses(forest.evolutions().of(loop));
      if (passes >= MAX_WORK / once) {
        told.declined(WHAT, "the loop may run for long");
      } else {
        told.applied(WHAT);
        loop.header().nodes().remove(poll);
        work[loop.header().id()] = (passes + 1) * once;
      }
    }
  }

  /** The poll with which each iteration starts, if there is one. */
  static @Nullable Node of(Loop loop) {
    for (Node node : loop.header().nodes()) {
      if (node.op().kind() != Op.Kind.PURE) {
        return node.op() == Op.POLL ? node : null;
      }
    }
    return null;
  }

  /** A routine may take any time. The box of a wide integer is too small to count. */
  static boolean callsOrAllocates(Loop loop) {
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        if (node.op() == Op.CALL || node.op() == Op.CALL_ROUTINE || node.op() == Op.ALLOCATE) {
          return true;
        }
      }
    }
    return false;
  }

  private static long mostPasses(ScalarEvolution evolution) {
    long most = MAX_WORK;
    for (TripCount count : evolution.tripCounts()) {
      if (count.cannotWrap() && count.isAtMost(most)) {
        most = count.mostPasses();
      }
    }
    return most;
  }
}
