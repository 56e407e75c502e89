package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Knowledge;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Comparison;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the iterations of an innermost, counted loop can run side by side in lanes.
 *
 * <p>Each node is uniform (the same in every iteration), linear (a recurrence), or computed in each
 * lane. Branches become masks, so every lane runs both arms: the guards in them are checked before
 * the loop, and an access that a branch may be protecting rules the loop out.
 */
final class VectorPlan {
  private static final int MAX_SIZE = 200;
  private static final int MAX_ACCESSES = 24;
  private static final long MAX_STEP = 1 << 20;

  /** The phis and nodes in order, but for the header's phis, the poll, jumps and the exit test. */
  final List<Node> body = new ArrayList<>();

  final List<ElementAccess> accesses = new ArrayList<>();
  final List<Reduction> reductions = new ArrayList<>();
  final ScalarEvolution evolution;
  private final LoopForest forest;
  private final Loop loop;
  private final BitSet uniform = new BitSet();
  private final BitSet examined = new BitSet();
  private final Map<Node, Scev.Recurrence> linear = new HashMap<>();

  /** The blocks that a branch may be keeping from a bad access. */
  private final BitSet sheltered = new BitSet();

  VectorPlan(LoopForest forest, Loop loop) {
    this.forest = forest;
    this.loop = loop;
    evolution = forest.evolutions().of(loop);
  }

  /** Fills in the plan; gives the reason why there can be none, or null. */
  @Nullable String make() {
    if (LoopSize.of(loop) > MAX_SIZE) {
      return "the body is too large";
    }
    classify();
    String objection = null;
    for (int i = 0; objection == null && i < body.size(); i++) {
      objection = examineEffect(body.get(i));
    }
    List<Node> phis = loop.header().phis();
    for (int i = 0; objection == null && i < phis.size(); i++) {
      objection = examinePhi(phis.get(i));
    }
    return objection != null ? objection : examineAccesses();
  }

  boolean isUniform(Node node) {
    return uniform.get(node.id()) || !loop.contains(node.block());
  }

  /** Null unless the node goes by a small constant step. */
  Scev.@Nullable Recurrence linearForm(Node node) {
    return linear.get(node);
  }

  static long stepOf(Scev.Recurrence form) {
    return ((Scev.Constant) form.step()).value();
  }

  boolean alwaysRuns(Block block) {
    return forest.alwaysRuns(block, loop);
  }

  /** Whether the block ends in a branch that becomes a mask. */
  boolean forks(Block block) {
    return block.successors().size() == 2 && block != evolution.tripCounts().getFirst().test();
  }

  private void classify() {
    Node poll = Polls.of(loop);
    for (Block block : loop.blocks()) {
      if (block != loop.header()) {
        body.addAll(block.phis());
      }
      for (Node node : block.nodes()) {
        if (node != poll && (node != block.terminator() || forks(block))) {
          body.add(node);
        }
      }
    }
    for (Node phi : loop.header().phis()) {
      noteLinear(phi);
    }
    for (Node node : body) {
      boolean same = node.op().kind() == Op.Kind.PURE || node.op() == Op.LOAD;
      for (int i = 0; same && i < node.inputCount(); i++) {
        same = isUniform(node.input(i));
      }
      uniform.set(node.id(), same);
      noteLinear(node);
    }
    for (Block block : loop.blocks()) {
      for (Block from : alwaysRuns(block) ? List.<Block>of() : block.predecessors()) {
        Node end = from.terminator();
        if (sheltered.get(from.id())
            || forks(from) && (end.immediate() != 0 || mayProtect(end.input(0)))) {
          sheltered.set(block.id());
        }
      }
    }
  }

  private void noteLinear(Node node) {
    if (evolution.of(node) instanceof Scev.Recurrence form
        && form.step() instanceof Scev.Constant step
        && step.value() > -MAX_STEP
        && step.value() < MAX_STEP) {
      linear.put(node, form);
    }
  }

  /** A test of the elements says nothing of types or bounds, unless its branch is marked so. */
  private boolean mayProtect(Node condition) {
    if (isUniform(condition)) {
      return true;
    }
    return switch (condition.op()) {
      case FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> false;
      case EQUAL, LESS, BELOW ->
          linear.containsKey(condition.input(0)) || linear.containsKey(condition.input(1));
      default -> !condition.isNegation() || mayProtect(condition.input(0));
    };
  }

  private boolean isSheltered(Node node) {
    return sheltered.get(Objects.requireNonNull(node.block()).id());
  }

  private @Nullable String examineEffect(Node node) {
    return switch (node.op()) {
      case GUARD ->
          isUniform(node.input(0)) || isBoundsGuard(node) ? null : "a check stays in the loop";
      case BRANCH -> examineValue(node.input(0));
      case LOAD, STORE -> examineAccess(node);
      case PHI -> null;
      default -> {
        if (node.op().kind() != Op.Kind.PURE) {
          yield "the body has an effect that lanes cannot have";
        }
        yield isUniform(node) && InvariantMotion.isFragile(node) && isSheltered(node)
            ? "a condition may protect an access"
            : null;
      }
    };
  }

  private boolean isBoundsGuard(Node guard) {
    Comparison test = Comparison.of(guard);
    return test != null
        && test.node().op() == Op.BELOW
        && linear.containsKey(test.lesser())
        && isUniform(test.greater())
        && new Knowledge().range(test.greater()).isNonNegative();
  }

  private @Nullable String examineAccess(Node node) {
    Node base = node.input(0);
    if (base.type() != Type.VALUE || !isUniform(base)) {
      return "it accesses something other than fixed arrays";
    }
    if (isUniform(node)) {
      accesses.add(new ElementAccess(node, Algebra.leaf(node.input(1)), 0));
      return null;
    }
    Access.Width width = node.payload(Access.class).width();
    // A constant is no reference, so it needs no barrier, and a collection would not change it.
    boolean fills =
        node.op() == Op.STORE && node.input(2).isConstant() && width.bytes() == Long.BYTES;
    if (width != Access.Width.I64 && width != Access.Width.F64 && !fills) {
      return "an array holds more than integers or floats alone";
    }
    Scev.Recurrence offset = linear.get(node.input(1));
    long size = offset == null ? 0 : Math.abs(stepOf(offset));
    if (offset == null || size != Long.BYTES && (size != 2 * Long.BYTES || node.op() == Op.STORE)) {
      return "the elements are not adjacent";
    }
    accesses.add(new ElementAccess(node, offset.start(), stepOf(offset)));
    return node.op() == Op.STORE ? examineValue(node.input(2)) : null;
  }

  private @Nullable String examinePhi(Node phi) {
    if (evolution.of(phi) instanceof Scev.Recurrence) {
      return null;
    }
    if (phi.type() == Type.FLOAT) {
      return "a float carries over, and another order would round differently";
    }
    Reduction reduction = phi.type() == Type.INT ? Reduction.of(loop, phi, body) : null;
    if (reduction == null) {
      return "a value carries over from one iteration to the next";
    }
    reductions.add(reduction);
    return examineValue(FrontLoop.next(loop, phi));
  }

  /** Why a value cannot be had in lanes, or null. */
  private @Nullable String examineValue(Node node) {
    if (node.type() != Type.INT && node.type() != Type.FLOAT) {
      return "a value is not known to be an integer or a float";
    }
    if (isUniform(node)
        || linear.containsKey(node)
        || node.op() == Op.LOAD
        || examined.get(node.id())) {
      return null;
    }
    examined.set(node.id());
    if (node.op() == Op.PHI && node.block() == loop.header()) {
      return evolution.of(node) instanceof Scev.Recurrence
          ? "a counter has no small constant step"
          : null;
    }
    if (node.op() != Op.PHI && node.op() != Op.SELECT && !VectorBuilder.supports(node)) {
      return "an operation has no vector form";
    }
    String objection = null;
    for (int i = 0; objection == null && i < node.inputCount(); i++) {
      objection = examineValue(node.input(i));
    }
    return objection;
  }

  private @Nullable String examineAccesses() {
    if (accesses.size() > MAX_ACCESSES) {
      return "the body is too large";
    }
    boolean hasResult = !reductions.isEmpty();
    int lanes = forest.graph().vectorUnit().lanes();
    for (int i = 0; i < accesses.size(); i++) {
      ElementAccess access = accesses.get(i);
      hasResult |= access.isStore();
      if (isSheltered(access.node()) && !isAlwaysAccessed(access)) {
        return "a condition may protect an access";
      }
      for (ElementAccess later : accesses.subList(i + 1, accesses.size())) {
        if (access.base() == later.base()
            && access.separationFrom(later, lanes) == ElementAccess.Separation.OBJECTS) {
          return "an iteration may need what an earlier one stores";
        }
      }
    }
    return hasResult ? null : "the loop computes nothing";
  }

  private boolean isAlwaysAccessed(ElementAccess access) {
    for (ElementAccess other : accesses) {
      if (other.isSameElementAs(access)
          && alwaysRuns(Objects.requireNonNull(other.node().block()))) {
        return true;
      }
    }
    return false;
  }
}
