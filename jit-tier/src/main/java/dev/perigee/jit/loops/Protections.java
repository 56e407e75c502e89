package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Which values the tests that stay in a loop may be vouching for. The IR has no edge from a guard
 * to the load that it protects, so this is inferred from what each test mentions.
 *
 * <p>A test that depends on no phi of the loop vouches for all that it was computed or loaded from,
 * except that testing a value says nothing of the object that held it, unless the value serves as a
 * count or as a shape. A test of a loop variable vouches only for the limit that it compares with:
 * {@code i < length} shows that the length is positive, and an earlier pass may have dropped the
 * guard of element zero for that.
 */
final class Protections {
  /** An operand with a longer history than this counts as vouched for. */
  private static final int MAX_HISTORY = 200;

  private final Loops loops;
  private final Loop loop;
  private final BitSet varying = new BitSet();
  private final BitSet noted = new BitSet();
  private final BitSet subjects = new BitSet();

  /** Limits, and the objects that they were loaded from. */
  private final BitSet limits = new BitSet();

  private final List<Node> work = new ArrayList<>();

  Protections(Loops loops, Loop loop) {
    this.loops = loops;
    this.loop = loop;
  }

  /** Takes each phi and node that stays in the loop, in reverse postorder. */
  void keep(Node node) {
    boolean varies = node.op() == Op.INCOMING || node.op() == Op.ALLOCATE;
    varies |= node.op() == Op.PHI && loops.headedBy(Objects.requireNonNull(node.block())) != null;
    for (int i = 0; !varies && i < node.inputCount(); i++) {
      varies = varying.get(node.input(i).id());
    }
    varying.set(node.id(), varies);
    if (node.op() == Op.GUARD && !pinsPhi(node) || node.op() == Op.BRANCH) {
      noteTest(node.input(0));
    }
  }

  /** For a node that has been kept: whether it depends on a phi of the loop. */
  boolean varies(Node node) {
    return varying.get(node.id());
  }

  /** A pass's guess that a phi keeps a value says nothing of the value, which has its own tests. */
  private static boolean pinsPhi(Node guard) {
    Node test = guard.input(0);
    return guard.payload(Reason.class).action() == Reason.Action.STOP_SPECULATING
        && test.op() == Op.EQUAL
        && test.input(0).op() == Op.PHI
        && test.input(0).type() == Type.VALUE;
  }

  /** Whether a test seen so far may be what makes this node, whose inputs are invariant, safe. */
  boolean mayProtect(Node node) {
    return switch (node.op()) {
      case DIVIDE, REMAINDER -> descendsFrom(node.input(1), true);
      case LOAD -> {
        Node base = node.input(0);
        yield base.op() == Op.LOAD && limits.get(base.input(0).id())
            || descendsFrom(base, false)
            || descendsFrom(node.input(1), true);
      }
      default -> descendsFrom(node.input(0), false);
    };
  }

  private void noteTest(Node condition) {
    if (noted.get(condition.id())) {
      return;
    }
    noted.set(condition.id());
    if (!varying.get(condition.id())) {
      mention(condition, subjects);
      return;
    }
    for (int i = 0; i < condition.inputCount(); i++) {
      Node input = condition.input(i);
      switch (condition.op()) {
        case AND, OR, XOR, SELECT, PHI -> noteTest(input);
        case LESS, BELOW, EQUAL -> {
          if (!varying.get(input.id()) && input.op() != Op.HEAP_CONSTANT) {
            mention(input, input.type() == Type.INT ? limits : subjects);
          }
        }
        default -> {}
      }
    }
  }

  private void mention(Node start, BitSet marks) {
    work.add(start);
    while (!work.isEmpty()) {
      Node node = work.removeLast();
      if (marks.get(node.id()) || node.isConstant() || node.op() == Op.CONTEXT) {
        continue;
      }
      marks.set(node.id());
      boolean isData = node.op() == Op.LOAD && node.type() != Type.INT;
      if (isData || node.op() == Op.PHI && !loop.contains(node.block())) {
        continue;
      }
      boolean describesHolder = marks == subjects && usesAsCountOrShape(node);
      for (int i = 0; i < node.inputCount(); i++) {
        Node input = node.input(i);
        work.add(input);
        if (describesHolder && input.op() == Op.LOAD) {
          work.add(input.input(0));
        }
      }
    }
  }

  private static boolean usesAsCountOrShape(Node node) {
    return node.op() == Op.UNBOX_INTEGER
        || node.op() == Op.EQUAL
            && (node.input(0).op() == Op.HEAP_CONSTANT || node.input(1).op() == Op.HEAP_CONSTANT);
  }

  /** Whether the operand, or something that it was computed or loaded from, is marked. */
  private boolean descendsFrom(Node operand, boolean countLimits) {
    if (subjects.isEmpty() && (!countLimits || limits.isEmpty())) {
      return false;
    }
    List<Node> history = new ArrayList<>();
    history.add(operand);
    for (int next = 0; next < history.size(); next++) {
      Node node = history.get(next);
      if (next == MAX_HISTORY || subjects.get(node.id()) || countLimits && limits.get(node.id())) {
        return true;
      }
      for (int i = 0; node.op() != Op.PHI && i < node.inputCount(); i++) {
        if (!node.input(i).isConstant() && !history.contains(node.input(i))) {
          history.add(node.input(i));
        }
      }
    }
    return false;
  }
}
