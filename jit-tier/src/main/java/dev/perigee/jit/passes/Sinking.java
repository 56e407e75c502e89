package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves a pure node down to the block that dominates all its uses, if that is clearly colder. The
 * walk goes backwards, so a node follows the users that have moved. Boxes, which states do not
 * need, are left to {@link BoxSinking}.
 */
final class Sinking {
  /** A move may lengthen the life of two inputs to shorten that of one result. */
  private static final double MAX_SHARE = 0.5;

  private final Dominators dominators;
  private final Loops loops;

  /** By node id: the deepest block that dominates the uses met so far. */
  private final @Nullable Block[] needed;

  private Sinking(Graph graph) {
    dominators = new Dominators(graph);
    loops = new Loops(graph, dominators);
    needed = new Block[graph.nodeCount()];
  }

  static void run(Graph graph) {
    Sinking pass = new Sinking(graph);
    List<Block> order = pass.dominators.reversePostorder();
    for (Block block : order) {
      pass.noteFixedUses(block);
    }
    for (Block block : order.reversed()) {
      pass.sinkFrom(block);
    }
  }

  private void noteFixedUses(Block block) {
    for (Node phi : block.phis()) {
      for (int i = 0; i < phi.inputCount(); i++) {
        need(phi.input(i), block.predecessors().get(i));
      }
    }
    for (Node node : block.nodes()) {
      if (!canMove(node)) {
        needOperands(node, block);
      }
    }
  }

  private void sinkFrom(Block block) {
    List<Node> nodes = block.nodes();
    for (int i = nodes.size() - 1; i >= 0; i--) {
      Node node = nodes.get(i);
      if (canMove(node)) {
        Block place = placeFor(node, block);
        if (place != block) {
          place.nodes().addFirst(nodes.remove(i));
          node.setBlock(place);
        }
        needOperands(node, place);
      }
    }
  }

  private Block placeFor(Node node, Block home) {
    Block place = Objects.requireNonNullElse(needed[node.id()], home);
    for (Loop loop = loops.loopOf(place);
        loop != null && !loop.contains(home);
        loop = loops.loopOf(place)) {
      place = Objects.requireNonNull(dominators.immediateDominator(loop.header()));
    }
    return place.frequency() <= MAX_SHARE * home.frequency() ? place : home;
  }

  private void needOperands(Node node, Block block) {
    for (int i = 0; i < node.inputCount(); i++) {
      need(node.input(i), block);
    }
    need(node.state(), block);
  }

  private void need(@Nullable Node node, Block block) {
    if (node == null || node.isAnyConstant()) {
      return;
    }
    Block before = needed[node.id()];
    Block both = before == null ? block : dominators.commonDominator(before, block);
    needed[node.id()] = both;
    if (both != before && (node.block() == null || node.isBox())) {
      needOperands(node, both);
    }
  }

  /** Arithmetic on the bits of a reference must not cross a safepoint, which changes them. */
  private static boolean canMove(Node node) {
    return switch (node.op()) {
      case DIVIDE, REMAINDER, DERIVE, BOX_INTEGER, BOX_FLOAT -> false;
      case EQUAL, SELECT, IS_REFERENCE, IS_INTEGER, IS_FLOAT, UNBOX_INTEGER, UNBOX_FLOAT -> true;
      default ->
          node.op().kind() == Op.Kind.PURE
              && isRaw(node)
              && isRaw(node.input(0))
              && isRaw(node.input(node.inputCount() - 1));
    };
  }

  private static boolean isRaw(Node node) {
    return node.type() == Type.INT || node.type() == Type.FLOAT;
  }
}
