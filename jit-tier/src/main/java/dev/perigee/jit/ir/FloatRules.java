package dev.perigee.jit.ir;

import org.jspecify.annotations.Nullable;

/** Folds float operations, only ever to the same bits. */
final class FloatRules {
  /** The integers that a float holds exactly. */
  private static final Range EXACT = new Range(-(1L << 53), 1L << 53);

  private static final long FRACTION_MASK = (1L << 52) - 1;

  private FloatRules() {}

  static @Nullable Node compare(Builder b, Op op, Node x, Node y) {
    if (x.isConstant() && y.isConstant()) {
      double left = x.floatValue();
      double right = y.floatValue();
      return b.condition(
          op == Op.FLOAT_EQUAL
              ? left == right
              : op == Op.FLOAT_LESS ? left < right : left <= right);
    }
    if (x == y && (op == Op.FLOAT_LESS || x.op() == Op.INT_TO_FLOAT)) {
      return b.condition(op != Op.FLOAT_LESS);
    }
    return null;
  }

  static @Nullable Node binary(Builder b, Op op, Node x, Node y) {
    if (!y.isConstant()) {
      return null;
    }
    double c = y.floatValue();
    if (x.isConstant()) {
      double left = x.floatValue();
      return constant(
          b,
          switch (op) {
            case FLOAT_ADD -> left + c;
            case FLOAT_SUBTRACT -> left - c;
            case FLOAT_MULTIPLY -> left * c;
            default -> left / c;
          });
    }
    return switch (op) {
      case FLOAT_ADD -> y.isConstant(Double.doubleToRawLongBits(-0.0)) ? x : null;
      case FLOAT_SUBTRACT -> y.isConstant(0) ? x : null;
      case FLOAT_MULTIPLY -> c == 1 ? x : c == 2 ? b.pure(Op.FLOAT_ADD, x, x) : null;
      default -> hasExactReciprocal(y) ? b.pure(Op.FLOAT_MULTIPLY, x, constant(b, 1 / c)) : null;
    };
  }

  static @Nullable Node unary(Builder b, Op op, Node x) {
    if (x.isConstant()) {
      double value = x.floatValue();
      return constant(
          b,
          switch (op) {
            case FLOAT_NEGATE -> -value;
            case FLOAT_ABS -> Math.abs(value);
            case FLOAT_SQRT -> Math.sqrt(value);
            case FLOAT_FLOOR -> Math.floor(value);
            default -> Math.ceil(value);
          });
    }
    Op inner = x.op();
    return switch (op) {
      case FLOAT_NEGATE -> inner == op ? x.input(0) : null;
      case FLOAT_ABS -> inner == op || inner == Op.FLOAT_NEGATE ? b.pure(op, x.input(0)) : null;
      case FLOAT_FLOOR, FLOAT_CEIL ->
          inner == Op.FLOAT_FLOOR || inner == Op.FLOAT_CEIL || inner == Op.INT_TO_FLOAT ? x : null;
      default -> null;
    };
  }

  static @Nullable Node convert(Builder b, Op op, Node x) {
    if (x.isConstant()) {
      return switch (op) {
        case INT_TO_FLOAT -> constant(b, (double) x.immediate());
        case FLOAT_TO_INT -> b.constant((long) x.floatValue());
        case FLOAT_TO_BITS -> b.constant(x.immediate());
        default -> constant(b, x.floatValue());
      };
    }
    boolean cancels =
        switch (op) {
          case FLOAT_TO_INT ->
              x.op() == Op.INT_TO_FLOAT && b.knowledge().range(x.input(0)).isWithin(EXACT);
          case FLOAT_TO_BITS -> x.op() == Op.BITS_TO_FLOAT && x.input(0).type() == Type.INT;
          case BITS_TO_FLOAT -> x.op() == Op.FLOAT_TO_BITS;
          default -> false;
        };
    return cancels ? x.input(0) : null;
  }

  private static boolean hasExactReciprocal(Node constant) {
    return (constant.immediate() & FRACTION_MASK) == 0
        && Math.abs(Math.getExponent(constant.floatValue())) < Double.MAX_EXPONENT;
  }

  private static Node constant(Builder b, double value) {
    return b.graph().floatConstant(value);
  }
}
