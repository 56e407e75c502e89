package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds nodes and guards before a loop, keeping its checkpoint last. */
final class Preheader extends Inserter {
  /** How many of the latest nodes are searched for one that a new node repeats. */
  private static final int MAX_SEARCHED = 64;

  private final @Nullable Node entryState;

  private Preheader(Graph graph, Node next) {
    super(graph, next);
    entryState = next.op() == Op.CHECKPOINT ? next.state() : null;
  }

  static Preheader of(Graph graph, Loop loop) {
    Block block = Objects.requireNonNull(loop.preheader());
    List<Node> nodes = block.nodes();
    int last = nodes.size() - 2;
    while (last >= 0 && nodes.get(last).op().kind() != Op.Kind.EFFECT) {
      last--;
    }
    if (last < 0 || nodes.get(last).op() != Op.CHECKPOINT) {
      return new Preheader(graph, block.terminator());
    }
    Node checkpoint = nodes.remove(last);
    nodes.add(nodes.size() - 1, checkpoint);
    return new Preheader(graph, checkpoint);
  }

  /** Closed forms repeat their parts, and no value numbering follows the later loop passes. */
  @Override
  protected Node append(Node node) {
    boolean isNewArithmetic =
        node.block() == null
            && (node.op() == Op.DERIVE || node.op().kind() == Op.Kind.PURE && isOfIntegers(node));
    List<Node> nodes = block().nodes();
    int first = Math.max(0, nodes.size() - MAX_SEARCHED);
    for (int i = nodes.size() - 1; isNewArithmetic && i >= first; i--) {
      if (repeats(node, nodes.get(i))) {
        return nodes.get(i);
      }
    }
    return super.append(node);
  }

  private static boolean isOfIntegers(Node node) {
    return node.type() == Type.INT
        && node.input(0).type() == Type.INT
        && node.input(node.inputCount() - 1).type() == Type.INT;
  }

  private static boolean repeats(Node node, Node other) {
    boolean same = node.op() == other.op() && node.immediate() == other.immediate();
    for (int i = 0; same && i < node.inputCount(); i++) {
      same = node.input(i) == other.input(i);
    }
    return same;
  }

  /** Why a guard of the loop may not be tested here instead, or null if it may. */
  @Nullable String objectionToGuards(boolean speculate) {
    if (!speculate) {
      return "speculation is off";
    }
    return entryState == null ? "the loop has no checkpoint" : null;
  }

  /** Adds a guard that stands in for one of the loop's. */
  Node guard(Node condition, boolean expected, Node original) {
    return guard(condition, expected, original.payload(Reason.class).text());
  }

  /** Guards that two values are the same, unless there is no checkpoint. */
  boolean assumeEqual(Node a, Node b) {
    if (entryState != null) {
      guard(pure(Op.EQUAL, a, b), true, "counters at loop entry");
    }
    return entryState != null;
  }

  private Node guard(Node condition, boolean expected, String text) {
    Reason reason = new Reason(text, Reason.Action.STOP_SPECULATING);
    Node guard = graph().newNode(Op.GUARD, Type.VOID, condition).setImmediate(expected ? 1 : 0);
    guard.setPayload(reason).setState(entryState);
    return condition.isConstant(guard.immediate()) ? guard : append(guard);
  }
}
