package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Word;

/** The reference meaning of the operations that touch no memory; shares no code with folding. */
final class Arithmetic {
  private Arithmetic() {}

  static long apply(Node node, long a, long b) {
    double x = Double.longBitsToDouble(a);
    double y = Double.longBitsToDouble(b);
    long unused = Long.SIZE - node.immediate();
    return switch (node.op()) {
      case ADD, DERIVE -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case REMAINDER -> a % b;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHIFT_LEFT -> a << b;
      case SHIFT_RIGHT -> a >> b;
      case SHIFT_RIGHT_UNSIGNED -> a >>> b;
      case SIGN_EXTEND -> a << unused >> unused;
      case ZERO_EXTEND -> a << unused >>> unused;
      case LEADING_ZEROS -> Long.numberOfLeadingZeros(a);
      case EQUAL -> bit(a == b);
      case LESS -> bit(a < b);
      case BELOW -> bit(Long.compareUnsigned(a, b) < 0);
      case FLOAT_EQUAL -> bit(x == y);
      case FLOAT_LESS -> bit(x < y);
      case FLOAT_LESS_EQUAL -> bit(x <= y);
      case FLOAT_ADD -> bits(x + y);
      case FLOAT_SUBTRACT -> bits(x - y);
      case FLOAT_MULTIPLY -> bits(x * y);
      case FLOAT_DIVIDE -> bits(x / y);
      case FLOAT_NEGATE -> a ^ Long.MIN_VALUE;
      case FLOAT_ABS -> a & Long.MAX_VALUE;
      case FLOAT_SQRT -> bits(Math.sqrt(x));
      case FLOAT_FLOOR -> bits(Math.floor(x));
      case FLOAT_CEIL -> bits(Math.ceil(x));
      case INT_TO_FLOAT -> bits((double) a);
      case FLOAT_TO_INT -> (long) x;
      case FLOAT_TO_BITS, BITS_TO_FLOAT -> a;
      case IS_REFERENCE -> bit(Word.isReference(a));
      case IS_FLOAT -> bit(Word.isFloat(a));
      case BOX_FLOAT -> Word.ofFloat(x);
      case UNBOX_FLOAT -> bits(Word.asFloat(a));
      default -> throw new AssertionError("cannot compute " + Printer.print(node));
    };
  }

  static long bit(boolean value) {
    return value ? 1 : 0;
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }
}
