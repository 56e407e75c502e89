package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.Comparison;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An integer that a loop only folds its elements into, in a way that no order can change. Each lane
 * then keeps its own part, and the parts are folded after the loop.
 *
 * @param op {@link Op#ADD}, a bitwise operation, or {@link Op#LESS} for an extreme
 * @param greatest which extreme
 */
record Reduction(Node phi, Op op, boolean greatest) {
  /** Null if a partial result could be seen, or is combined in two ways. */
  static @Nullable Reduction of(Loop loop, Node phi, List<Node> body) {
    Node next = FrontLoop.next(loop, phi);
    Reduction extreme = extreme(phi, next);
    BitSet dependent = new BitSet();
    BitSet partial = new BitSet();
    dependent.set(phi.id());
    partial.set(phi.id());
    Op op = null;
    for (Node node : body) {
      if (countIn(dependent, node) == 0 || extreme != null && isBareBranchOf(next, node)) {
        continue;
      }
      if (node.op().kind() != Op.Kind.PURE && node.op() != Op.PHI) {
        return null;
      }
      dependent.set(node.id());
      Op kind = node.op() == Op.SUBTRACT && partial.get(node.input(0).id()) ? Op.ADD : node.op();
      int partials = countIn(partial, node);
      if (kind == Op.ADD || kind == Op.AND || kind == Op.OR || kind == Op.XOR) {
        if (partials == 1 && countIn(dependent, node) == 1 && (op == null || op == kind)) {
          op = kind;
          partial.set(node.id());
        }
      } else if (kind == Op.PHI && partials == node.inputCount()
          || kind == Op.SELECT && partials == 2 && !dependent.get(node.input(0).id())) {
        partial.set(node.id());
      }
    }
    for (Node other : loop.header().phis()) {
      if (other != phi && dependent.get(FrontLoop.next(loop, other).id())) {
        return null;
      }
    }
    return op != null && partial.get(next.id())
        ? new Reduction(phi, op, false)
        : extreme != null && !dependent.get(candidateOf(phi, next).id()) ? extreme : null;
  }

  /** Whether every lane may start from the initial value, since repeating it changes nothing. */
  boolean isIdempotent() {
    return op != Op.ADD && op != Op.XOR;
  }

  Node combine(VectorBuilder vectors, Node a, Node b) {
    Node result = vectors.apply(Objects.requireNonNull(VectorBuilder.counterpart(op)), a, b);
    return op == Op.LESS ? vectors.select(result, greatest ? b : a, greatest ? a : b) : result;
  }

  /** Matches a choice between the phi and a candidate by their order. */
  private static @Nullable Reduction extreme(Node phi, Node next) {
    Block fork = forkOf(next);
    if (next.op() != Op.SELECT && fork == null) {
      return null;
    }
    Node candidate = candidateOf(phi, next);
    int kept =
        next.input(next.inputCount() - 1) == phi ? next.inputCount() - 1 : next.inputCount() - 2;
    Comparison keeps;
    if (fork == null) {
      keeps = Comparison.of(next.input(0), kept == 1);
    } else {
      Block join = Objects.requireNonNull(next.block());
      Block from = join.predecessors().get(kept);
      boolean onTrue = fork.successors().getFirst() == (from == fork ? join : from);
      keeps = Comparison.of(fork.terminator().input(0), onTrue);
    }
    if (next.input(kept) != phi || keeps == null || keeps.node().op() != Op.LESS) {
      return null;
    }
    boolean greatest = keeps.greater() == phi && keeps.lesser() == candidate;
    boolean least = keeps.lesser() == phi && keeps.greater() == candidate;
    return greatest || least ? new Reduction(phi, Op.LESS, greatest) : null;
  }

  private static Node candidateOf(Node phi, Node choice) {
    Node last = choice.input(choice.inputCount() - 1);
    return last == phi ? choice.input(choice.inputCount() - 2) : last;
  }

  private static boolean isBareBranchOf(Node choice, Node node) {
    Block fork = forkOf(choice);
    return fork != null && fork.terminator() == node;
  }

  /** The block whose branch decides this phi and nothing else, if there is one. */
  private static @Nullable Block forkOf(Node choice) {
    Block join = choice.block();
    if (choice.op() != Op.PHI
        || choice.inputCount() != 2
        || join == null
        || join.phis().size() > 1) {
      return null;
    }
    Block first = beforeEmptyArm(join.predecessors().getFirst());
    Block second = beforeEmptyArm(join.predecessors().getLast());
    return first == second && first.successors().size() == 2 ? first : null;
  }

  private static Block beforeEmptyArm(Block block) {
    boolean isEmpty = block.nodes().size() == 1 && block.successors().size() == 1;
    return isEmpty && block.predecessors().size() == 1 ? block.predecessors().getFirst() : block;
  }

  private static int countIn(BitSet set, Node user) {
    int count = 0;
    for (int i = 0; i < user.inputCount(); i++) {
      count += set.get(user.input(i).id()) ? 1 : 0;
    }
    return count;
  }
}
