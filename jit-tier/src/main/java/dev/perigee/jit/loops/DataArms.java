package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import java.util.BitSet;

/**
 * The conditional blocks of an innermost loop that only its data choose, as in {@code if a[i] > 0}.
 * An invariant guard in one is likely to hold whichever way the data fall, so it may be tested
 * before the loop. That is not so behind a test of a type, a bound, a counter or an invariant,
 * which is often there just because the guard would fail.
 */
final class DataArms {
  /** A rarer arm has too little to gain for the risk of a needless deoptimization. */
  private static final double LEAST_SHARE = 1.0 / 16;

  private static final int MAX_DEPTH = 5;

  private final LoopForest forest;
  private final Loop loop;
  private final Protections protections;
  private final BitSet chosenByData = new BitSet();

  DataArms(LoopForest forest, Loop loop, Protections protections) {
    this.forest = forest;
    this.loop = loop;
    this.protections = protections;
  }

  /** Takes the blocks in reverse postorder, each once the protections know those before it. */
  void visit(Block block) {
    if (!loop.children().isEmpty()) {
      return;
    }
    boolean byData = true;
    if (!forest.alwaysRuns(block, loop)) {
      for (Block from : block.predecessors()) {
        byData &=
            chosenByData.get(from.id())
                && (from.successors().size() == 1 || testsData(from.terminator().input(0)));
      }
    }
    chosenByData.set(block.id(), byData);
  }

  /** Whether an invariant node of this block may move as if it ran on every iteration. */
  boolean admits(Node node, Block block) {
    return chosenByData.get(block.id())
        && block.frequency() >= LEAST_SHARE * loop.header().frequency()
        && (node.op() != Op.GUARD || node.payload(Reason.class).action() != Reason.Action.KEEP);
  }

  private boolean testsData(Node test) {
    return switch (test.op()) {
      case EQUAL, LESS, FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> isData(test, MAX_DEPTH);
      // With a constant it asks for truth, and otherwise for a bound.
      case BELOW ->
          (test.input(0).isConstant() || test.input(1).isConstant()) && isData(test, MAX_DEPTH);
      default -> false;
    };
  }

  /** Headers, which hold kinds and shapes, are read in narrow pieces at constant offsets. */
  private boolean isData(Node node, int depth) {
    if (!protections.varies(node)) {
      return false;
    }
    if (node.op() == Op.LOAD) {
      return !node.input(1).isConstant()
          || node.payload(Access.class).width().bytes() == Long.BYTES;
    }
    for (int i = 0; depth > 0 && node.op().kind() == Op.Kind.PURE && i < node.inputCount(); i++) {
      if (isData(node.input(i), depth - 1)) {
        return true;
      }
    }
    return false;
  }
}
