package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Loop-invariant code motion: one walk over each loop, inner loops first, that moves pure nodes,
 * loads and guards to the preheader in their order. A fragile node, one that can fault or yield a
 * false reference, moves only if it runs on every iteration, or in one of the {@link DataArms}, and
 * {@link Protections} finds no test before it that it may depend on.
 */
public final class InvariantMotion {
  private static final String WHAT = "move out of the loop";

  private final LoopForest forest;
  private final Loop loop;
  private final boolean speculate;
  private final boolean movesFragile;
  private final LoopRemarks remarks;
  private final Preheader preheader;
  private final LoopEffects effects;
  private final Protections protections;
  private final DataArms arms;

  private InvariantMotion(
      LoopForest forest, Loop loop, boolean speculate, boolean movesFragile, Remarks remarks) {
    this.forest = forest;
    this.loop = loop;
    this.speculate = speculate;
    this.movesFragile = movesFragile;
    this.remarks = new LoopRemarks(remarks, loop);
    preheader = Preheader.of(forest.graph(), loop);
    effects = new LoopEffects(loop);
    protections = new Protections(forest.loops(), loop);
    arms = new DataArms(forest, loop, protections);
  }

  /** Must not follow {@link BoundsChecks}, which removes tests that loads depend on. */
  public static void run(Graph graph, boolean speculate, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    for (Loop loop : forest.loops().all()) {
      new InvariantMotion(forest, loop, speculate, true, remarks).hoist();
    }
  }

  /** As {@link #run} with speculation, for the one loop that has this header. */
  public static void hoist(Graph graph, Block header, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    Loop loop = Objects.requireNonNull(forest.loops().headedBy(header));
    new InvariantMotion(forest, loop, true, true, remarks).hoist();
  }

  /** Moves only guards and what is harmless anywhere. */
  static void hoistGuards(LoopForest forest, Loop loop) {
    new InvariantMotion(forest, loop, true, false, Remarks.NONE).hoist();
  }

  private void hoist() {
    for (Block block : loop.blocks()) {
      for (Node phi : block.phis()) {
        protections.keep(phi);
      }
      if (movesFragile && preheader.objectionToGuards(speculate) == null) {
        arms.visit(block);
      }
      boolean direct = forest.loops().loopOf(block) == loop;
      List<Node> nodes = block.nodes();
      int kept = 0;
      for (int i = 0; i < nodes.size(); i++) {
        Node node = nodes.get(i);
        if (!direct || !tryToMove(node, block)) {
          protections.keep(node);
          nodes.set(kept++, node);
        }
      }
      nodes.subList(kept, nodes.size()).clear();
    }
  }

  private boolean tryToMove(Node node, Block block) {
    if (node.op().kind() != Op.Kind.PURE && node.op() != Op.LOAD && node.op() != Op.GUARD) {
      return false;
    }
    for (int i = 0; i < node.inputCount(); i++) {
      if (loop.contains(node.input(i).block())) {
        return false;
      }
    }
    String objection = objectionTo(node, block);
    if (objection != null) {
      remarks.declined(node, WHAT, objection);
      return false;
    }
    remarks.applied(node, WHAT);
    if (node.op() == Op.GUARD) {
      preheader.guard(node.input(0), node.immediate() == 1, node);
    } else {
      preheader.append(node);
    }
    return true;
  }

  private @Nullable String objectionTo(Node node, Block block) {
    boolean fragile = isFragile(node);
    if (!forest.alwaysRuns(block, loop)) {
      if ((fragile || node.op() == Op.GUARD) && !arms.admits(node, block)) {
        return "it does not run on every iteration";
      }
      if (block.frequency() < preheader.block().frequency()) {
        return "it runs less often than the loop starts";
      }
    }
    if (node.op() == Op.GUARD) {
      return preheader.objectionToGuards(speculate);
    }
    if (node.op() == Op.LOAD && effects.mayChange(node)) {
      return "the loop may write what it reads";
    }
    if (fragile && (!movesFragile || protections.mayProtect(node))) {
      return "a test that stays in the loop may protect it";
    }
    return effects.hasSafepoint() && readsAddress(node) ? "a move would make it stale" : null;
  }

  /** Unboxing a reference as a float gives a NaN that would box to a stale copy of it. */
  static boolean isFragile(Node node) {
    return switch (node.op()) {
      case LOAD, IS_INTEGER, UNBOX_INTEGER, UNBOX_FLOAT, DERIVE -> true;
      case DIVIDE, REMAINDER -> !node.input(1).isConstant() || node.input(1).isConstant(0);
      default -> false;
    };
  }

  /** Whether the result may depend on where an object lies. */
  private static boolean readsAddress(Node node) {
    boolean stable =
        switch (node.op()) {
          case LOAD, DERIVE, SELECT, EQUAL -> true;
          case IS_REFERENCE, IS_INTEGER, IS_FLOAT, UNBOX_INTEGER, UNBOX_FLOAT -> true;
          case BELOW -> node.input(0).isConstant() || node.input(1).isConstant();
          default -> false;
        };
    for (int i = 0; !stable && i < node.inputCount(); i++) {
      if (node.input(i).type() == Type.VALUE || node.input(i).type() == Type.POINTER) {
        return true;
      }
    }
    return false;
  }
}
