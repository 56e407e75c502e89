package dev.perigee.jit.x86;

import dev.perigee.jit.machine.Operator;
import dev.perigee.jit.machine.Sort;
import dev.perigee.jit.machine.Tree;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Finds the pairs of shifts that spell a rotation of 64 or 32 bits, as hash functions have. */
final class Rotations {
  /** The values whose upper half is known to be zero. */
  private final BitSet narrow = new BitSet();

  void noteAssignment(Tree assignment) {
    Tree value = assignment.left();
    if ((value.is(Operator.ZERO_EXTEND) || value.is(Patterns.Node.ROTATE))
        && value.size() <= Integer.BYTES) {
      narrow.set((int) assignment.immediate());
    }
  }

  /** Takes an or, an exclusive or, or a zero extension. */
  Tree find(Tree tree) {
    Tree found;
    if (isLowHalf(tree)) {
      Tree both = tree.left();
      found = joins(both) ? pair(both.left(), both.right(), Integer.BYTES) : null;
    } else if (!joins(tree)) {
      found = null;
    } else if (isLowHalf(tree.left()) && tree.left().left().is(Operator.SHIFT_LEFT)) {
      found = pair(tree.left().left(), tree.right(), Integer.BYTES);
    } else if (isLowHalf(tree.right()) && tree.right().left().is(Operator.SHIFT_LEFT)) {
      found = pair(tree.left(), tree.right().left(), Integer.BYTES);
    } else {
      found = pairAmong(tree.left(), tree.right(), tree.operator);
    }
    return found == null ? tree : found;
  }

  /** The terms of a chain of one operator, with the shift's partner turned into the rotation. */
  private @Nullable Tree pairAmong(Tree terms, Tree shift, Operator operator) {
    if (!terms.is(operator)) {
      return pair(terms, shift, Long.BYTES);
    }
    for (int i = 0; i < terms.operandCount(); i++) {
      Tree rotated = pairAmong(terms.operand(i), shift, operator);
      if (rotated != null) {
        terms.setOperand(i, rotated);
        return terms;
      }
    }
    return null;
  }

  private @Nullable Tree pair(Tree a, Tree b, int bytes) {
    Tree up = a.is(Operator.SHIFT_LEFT) ? a : b;
    Tree down = up == a ? b : a;
    if (!up.isWithConstant(Operator.SHIFT_LEFT)
        || !down.isWithConstant(Operator.SHIFT_RIGHT_UNSIGNED)
        || !up.left().is(Operator.VALUE)
        || !up.left().matches(down.left())) {
      return null;
    }
    long count = up.right().immediate() & 63;
    long rest = down.right().immediate() & 63;
    boolean fits = bytes == Long.BYTES || narrow.get((int) up.left().immediate());
    return fits && count != 0 && rest != 0 && count + rest == bytes * Byte.SIZE
        ? Tree.extension(Patterns.Node.ROTATE, Sort.INTEGER, up.left())
            .setSize(bytes)
            .setImmediate(count)
        : null;
  }

  private static boolean joins(Tree tree) {
    return tree.is(Operator.OR) || tree.is(Operator.XOR);
  }

  private static boolean isLowHalf(Tree tree) {
    return tree.is(Operator.ZERO_EXTEND) && tree.size() == Integer.BYTES;
  }
}
