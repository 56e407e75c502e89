package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Word;
import org.jspecify.annotations.Nullable;

/** Folds comparisons of integers and words, and selections. */
final class ComparisonRules {
  private ComparisonRules() {}

  static @Nullable Node compare(Builder b, Op op, Node x, Node y) {
    if (x == y) {
      return b.condition(op == Op.EQUAL);
    }
    if (x.isConstant() && y.isConstant()) {
      long left = x.immediate();
      long right = y.immediate();
      return b.condition(
          op == Op.EQUAL ? left == right : op == Op.LESS ? left < right : Word.below(left, right));
    }
    Node folded = op == Op.EQUAL ? equal(b, x, y) : op == Op.LESS ? less(b, x, y) : below(b, x, y);
    if (folded != null) {
      return folded;
    }
    if (choosesConstant(x) && y.isAnyConstant()) {
      return choose(b, x, b.pure(op, x.input(1), y), b.pure(op, x.input(2), y));
    }
    if (choosesConstant(y) && x.isAnyConstant()) {
      return choose(b, y, b.pure(op, x, y.input(1)), b.pure(op, x, y.input(2)));
    }
    return null;
  }

  static @Nullable Node select(Builder b, Node condition, Node x, Node y) {
    if (condition.isConstant()) {
      return condition.immediate() != 0 ? x : y;
    }
    if (x == y) {
      return x;
    }
    if (condition.isNegation()) {
      return b.pure(Op.SELECT, condition.input(0), y, x);
    }
    if (x.type() == Type.INT && x.isConstant(1) && y.isConstant(0)) {
      return condition;
    }
    if (y.type() == Type.INT && x.isConstant(0) && y.isConstant(1)) {
      return b.not(condition);
    }
    if (x.op() == y.op() && x.isBox()) {
      return b.pure(x.op(), b.pure(Op.SELECT, condition, x.input(0), y.input(0)));
    }
    return null;
  }

  /** Whether a node selects between two constants, so that a test of it folds on either side. */
  static boolean choosesConstant(Node node) {
    return node.op() == Op.SELECT && node.input(1).isAnyConstant() && node.input(2).isAnyConstant();
  }

  static Node choose(Builder b, Node select, Node x, Node y) {
    return b.pure(Op.SELECT, select.input(0), x, y);
  }

  private static @Nullable Node equal(Builder b, Node x, Node y) {
    Knowledge known = b.knowledge();
    if (x.isKnownObject() && y.isKnownObject() || (known.classes(x) & known.classes(y)) == 0) {
      return b.condition(false);
    }
    Range range = known.range(x);
    if (range.intersect(known.range(y)) == null) {
      return b.condition(false);
    }
    if (x.op() == Op.BOX_INTEGER && known.classes(y) == WordClass.SMALL_INTEGER) {
      return b.pure(Op.EQUAL, x.input(0), b.pure(Op.UNBOX_INTEGER, y));
    }
    if (!y.isConstant()) {
      return null;
    }
    long c = y.immediate();
    // A condition must be 0 or 1 wherever it may be moved, so what holds only here does not count.
    if (range.isWithin(Range.CONDITION) && new Knowledge().range(x).isWithin(Range.CONDITION)) {
      return c == 1 ? x : b.not(x);
    }
    if (IntegerRules.hasConstant(x, Op.ADD) && x.input(0).type() == Type.INT) {
      return b.pure(Op.EQUAL, x.input(0), b.constant(c - IntegerRules.constantOf(x)));
    }
    if (c == 0 && (x.op() == Op.SUBTRACT || x.op() == Op.XOR)) {
      return b.pure(Op.EQUAL, x.input(0), x.input(1));
    }
    return reinterpretedEqual(b, x, c);
  }

  /** Java reads an unsigned field as an int before it compares it. */
  private static @Nullable Node reinterpretedEqual(Builder b, Node x, long c) {
    if (x.op() != Op.SIGN_EXTEND) {
      return null;
    }
    Range unsigned = Range.unsigned((int) x.immediate());
    return b.knowledge().range(x.input(0)).isWithin(unsigned)
        ? b.pure(Op.EQUAL, x.input(0), b.constant(c & unsigned.high()))
        : null;
  }

  private static @Nullable Node less(Builder b, Node x, Node y) {
    return order(b, b.knowledge().range(x), b.knowledge().range(y));
  }

  private static @Nullable Node below(Builder b, Node x, Node y) {
    Knowledge known = b.knowledge();
    if (x.isConstant() || y.isConstant()) {
      int classes = known.classes(y.isConstant() ? x : y);
      if ((classes & WordClass.givingBelow(x, y, true)) == 0) {
        return b.condition(false);
      }
      if ((classes & WordClass.givingBelow(x, y, false)) == 0) {
        return b.condition(true);
      }
    }
    Range left = known.range(x);
    Range right = known.range(y);
    return left.isNonNegative() && right.isNonNegative() ? order(b, left, right) : null;
  }

  private static @Nullable Node order(Builder b, Range left, Range right) {
    if (left.high() < right.low()) {
      return b.condition(true);
    }
    return left.low() >= right.high() ? b.condition(false) : null;
  }
}
