package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import java.util.List;

/**
 * For tests: makes guards and polls leave for the interpreter at random, so that states which no
 * program would use get used. It runs after the optimizer, whose work it therefore leaves as it is.
 * The dice are a linear congruential generator in the context block, so a run repeats.
 */
public final class RandomExits {
  private static final long MULTIPLIER = 6364136223846793005L;
  private static final Access DICE = new Access(Access.Width.I64, Region.CONTEXT);
  private static final Reason REASON = new Reason("random exit", Reason.Action.KEEP);

  private RandomExits() {}

  /** Takes one exit in {@code period}; {@code diceField} is a spare word of the context block. */
  public static void insert(Graph graph, int period, int diceField) {
    Builder builder = new Builder(graph);
    Node field = graph.constant(diceField);
    Node bound = graph.constant(Long.divideUnsigned(-1, period));
    for (Block block : graph.blocks()) {
      List<Node> nodes = List.copyOf(block.nodes());
      block.nodes().clear();
      builder.setBlock(block);
      for (Node node : nodes) {
        if (node.op() == Op.GUARD || node.op() == Op.POLL) {
          Node last = builder.load(graph.context(), field, DICE);
          Node product = builder.pure(Op.MULTIPLY, last, graph.constant(MULTIPLIER));
          Node roll = builder.pure(Op.ADD, product, graph.constant(MULTIPLIER));
          block.add(
              graph.newNode(Op.STORE, Type.VOID, graph.context(), field, roll).setPayload(DICE));
          Node guard = graph.newNode(Op.GUARD, Type.VOID, builder.pure(Op.BELOW, roll, bound));
          block.add(guard.setPayload(REASON).setState(node.state()));
        }
        block.add(node);
      }
    }
  }
}
