package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.Objects;

/** Measures of a loop, for the passes that weigh code against time. */
public final class LoopSize {
  private LoopSize() {}

  /** Its nodes, those of inner loops included. */
  public static int of(Loop loop) {
    int size = 0;
    for (Block block : loop.blocks()) {
      size += block.nodes().size();
    }
    return size;
  }

  /**
   * The iterations that the profile expects for each start. A run that compiled code took over
   * counts as a start with hardly any iterations, and has no end, so ends are the better measure.
   */
  static double trips(Loop loop) {
    double starts = Objects.requireNonNull(loop.preheader()).frequency();
    double ends = 0;
    for (Loop.Exit exit : loop.exits()) {
      ends += Math.min(exit.from().frequency(), exit.to().frequency());
    }
    double runs = ends > 0 ? Math.min(starts, ends) : starts;
    return runs == 0 ? 0 : loop.header().frequency() / runs;
  }

  /** Whether it is expected to make this many trips, and calls no guest function. */
  public static boolean isLongWithoutCalls(Loop loop, double leastTrips) {
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        if (node.op() == Op.CALL) {
          return false;
        }
      }
    }
    return trips(loop) >= leastTrips;
  }

  /** Whether the loop is a vector loop or a tail, which no later pass could improve. */
  static boolean isFinished(Loop loop) {
    for (Node node : loop.header().nodes()) {
      if (node.type() == Type.VECTOR
          || node.op() == Op.STORE && node.input(2).type() == Type.VECTOR) {
        return true;
      }
    }
    return loop.header().headsTail();
  }
}
