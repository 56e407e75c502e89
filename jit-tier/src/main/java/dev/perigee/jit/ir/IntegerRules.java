package dev.perigee.jit.ir;

import org.jspecify.annotations.Nullable;

/**
 * Folds integer arithmetic. Constant terms move outwards, so that an address ends as {@code (i <<
 * 3) + 24}; subtracting a constant is an addition, and multiplying by a power of two a shift.
 */
final class IntegerRules {
  private IntegerRules() {}

  static @Nullable Node binary(Builder b, Op op, Node x, Node y) {
    if (y.isConstant()) {
      if (y.immediate() == 0 && (op == Op.DIVIDE || op == Op.REMAINDER)) {
        return null;
      }
      return x.isConstant()
          ? b.constant(evaluate(op, x.immediate(), y.immediate()))
          : withConstant(b, op, x, y.immediate());
    }
    return switch (op) {
      case ADD -> add(b, x, y);
      case SUBTRACT -> subtract(b, x, y);
      case AND, OR -> x == y ? raw(x) : null;
      case XOR -> x == y ? b.constant(0) : null;
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> {
        if (y.op() == Op.SIGN_EXTEND || hasConstant(y, Op.AND) && (constantOf(y) & 63) == 63) {
          yield b.pure(op, x, y.input(0));
        }
        yield x.isConstant(0) ? x : null;
      }
      default -> null;
    };
  }

  static @Nullable Node extend(Builder b, Op op, Node x, int bits) {
    boolean signed = op == Op.SIGN_EXTEND;
    if (x.isConstant()) {
      int spare = Long.SIZE - bits;
      long top = x.immediate() << spare;
      return b.constant(signed ? top >> spare : top >>> spare);
    }
    if (b.knowledge().range(x).isWithin(signed ? Range.signed(bits) : Range.unsigned(bits))) {
      return x;
    }
    if ((x.op() == Op.SIGN_EXTEND || x.op() == Op.ZERO_EXTEND) && x.immediate() >= bits) {
      return b.extend(op, x.input(0), bits);
    }
    return null;
  }

  /** Whether a node is the operation with a constant on the right. */
  static boolean hasConstant(Node node, Op op) {
    return node.op() == op && node.input(1).isConstant();
  }

  static long constantOf(Node node) {
    return node.input(1).immediate();
  }

  private static long evaluate(Op op, long x, long y) {
    return switch (op) {
      case ADD -> x + y;
      case SUBTRACT -> x - y;
      case MULTIPLY -> x * y;
      case DIVIDE -> x / y;
      case REMAINDER -> x % y;
      case AND -> x & y;
      case OR -> x | y;
      case XOR -> x ^ y;
      case SHIFT_LEFT -> x << y;
      case SHIFT_RIGHT -> x >> y;
      case SHIFT_RIGHT_UNSIGNED -> x >>> y;
      default -> throw new IllegalArgumentException(op + " is no integer operation");
    };
  }

  private static @Nullable Node add(Builder b, Node x, Node y) {
    if (y.op() == Op.SUBTRACT && y.input(0).isConstant(0)) {
      return b.pure(Op.SUBTRACT, x, y.input(1));
    }
    return x.op() == Op.SUBTRACT && x.input(1) == y ? raw(x.input(0)) : null;
  }

  private static @Nullable Node subtract(Builder b, Node x, Node y) {
    if (x == y) {
      return b.constant(0);
    }
    if (x.op() == Op.ADD && (x.input(0) == y || x.input(1) == y)) {
      return raw(x.input(x.input(0) == y ? 1 : 0));
    }
    if (y.op() == Op.SUBTRACT && y.input(0) == x) {
      return raw(y.input(1));
    }
    if (x.isConstant() && hasConstant(y, Op.ADD)) {
      return b.pure(Op.SUBTRACT, b.constant(x.immediate() - constantOf(y)), y.input(0));
    }
    return null;
  }

  private static @Nullable Node withConstant(Builder b, Op op, Node x, long c) {
    boolean associative = Builder.isCommutative(op);
    if (associative && hasConstant(x, op)) {
      return apply(b, op, x.input(0), evaluate(op, constantOf(x), c));
    }
    if ((op == Op.MULTIPLY || op == Op.SHIFT_LEFT) && hasConstant(x, Op.ADD)) {
      return apply(b, Op.ADD, apply(b, op, x.input(0), c), evaluate(op, constantOf(x), c));
    }
    return switch (op) {
      case ADD, XOR -> c == 0 ? raw(x) : null;
      case SUBTRACT -> apply(b, Op.ADD, x, -c);
      case MULTIPLY -> multiply(b, x, c);
      case DIVIDE, REMAINDER -> divide(b, op, x, c);
      case AND -> mask(b, x, c);
      case OR -> c == 0 ? raw(x) : c == -1 ? b.constant(-1) : null;
      default -> shift(b, op, x, c);
    };
  }

  private static @Nullable Node multiply(Builder b, Node x, long c) {
    if (c == 0) {
      return b.constant(0);
    }
    if (c == -1) {
      return b.pure(Op.SUBTRACT, b.constant(0), x);
    }
    return Long.bitCount(c) == 1 ? apply(b, Op.SHIFT_LEFT, x, Long.numberOfTrailingZeros(c)) : null;
  }

  private static @Nullable Node divide(Builder b, Op op, Node x, long c) {
    if (c == 1 || c == -1) {
      return apply(b, Op.MULTIPLY, x, op == Op.DIVIDE ? c : 0);
    }
    if (c < 0 || Long.bitCount(c) != 1 || !b.knowledge().range(x).isNonNegative()) {
      return null;
    }
    return op == Op.DIVIDE
        ? apply(b, Op.SHIFT_RIGHT, x, Long.numberOfTrailingZeros(c))
        : apply(b, Op.AND, x, c - 1);
  }

  private static @Nullable Node mask(Builder b, Node x, long c) {
    Range range = b.knowledge().range(x);
    long possible = range.isNonNegative() ? (1L << range.magnitudeBits()) - 1 : -1;
    if ((possible & c) == 0) {
      return b.constant(0);
    }
    if ((possible & ~c) == 0) {
      return raw(x);
    }
    boolean extension = x.op() == Op.SIGN_EXTEND || x.op() == Op.ZERO_EXTEND;
    return extension && c >>> x.immediate() == 0 ? apply(b, Op.AND, x.input(0), c) : null;
  }

  private static @Nullable Node shift(Builder b, Op op, Node x, long count) {
    if (count != (count & 63)) {
      return apply(b, op, x, count & 63);
    }
    if (count == 0) {
      return raw(x);
    }
    if (hasConstant(x, op)) {
      long total = count + (constantOf(x) & 63);
      return total < Long.SIZE || op == Op.SHIFT_RIGHT
          ? apply(b, op, x.input(0), Math.min(total, 63))
          : b.constant(0);
    }
    return null;
  }

  private static Node apply(Builder b, Op op, Node x, long c) {
    return b.pure(op, x, b.constant(c));
  }

  /** The bits of a value are not the value: the collector updates only the latter. */
  private static @Nullable Node raw(Node node) {
    return node.type() == Type.INT ? node : null;
  }
}
