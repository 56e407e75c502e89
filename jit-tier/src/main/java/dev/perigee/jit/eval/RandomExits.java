package dev.perigee.jit.eval;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;

/**
 * For tests: guards that fail at random, so that states which no program would use get used. The
 * dice are a linear congruential generator in the context block, so a run repeats.
 */
final class RandomExits {
  private static final long MULTIPLIER = 6364136223846793005L;
  private static final Access DICE = new Access(Access.Width.I64, Region.CONTEXT);
  private static final Reason REASON = new Reason("random exit", Reason.Action.KEEP);

  private RandomExits() {}

  /** Guards about one entry in four, which leaves the optimizer stretches to work on. */
  static void maybeAdd(InstructionEntry entry, Path path, int period) {
    Emitter out = entry.out;
    if (out.graph.nodeCount() * MULTIPLIER >>> Long.SIZE - 2 != 0) {
      return;
    }
    Builder builder = out.at(path);
    Node field = out.constant(ExitArea.DICE);
    Node multiplier = out.constant(MULTIPLIER);
    Node last = builder.load(out.graph.context(), field, DICE);
    Node roll = builder.pure(Op.ADD, builder.pure(Op.MULTIPLY, last, multiplier), multiplier);
    out.store(path, out.graph.context(), field, roll, DICE, false);
    Node fails = builder.pure(Op.BELOW, roll, out.constant(Long.divideUnsigned(-1, period)));
    out.add(path, Op.GUARD, Type.VOID, fails).setPayload(REASON).setState(entry.state());
  }
}
