package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Word;

/**
 * The range and the word classes of a node, from a look at the few operations that define it. A
 * subclass narrows the answers with what holds at one place in the graph.
 */
public class Knowledge {
  private static final int DEPTH = 4;
  private static final Range SMALL = new Range(-Word.INTEGER_BIAS, Word.INTEGER_BIAS - 1);

  private static final Range SMALL_WORDS = new Range(Word.MIN_INTEGER_WORD, -1);

  /** Knows nothing of any place. */
  public Knowledge() {}

  public final Range range(Node node) {
    return range(node, DEPTH);
  }

  /** A set of {@link WordClass} bits. */
  public final int classes(Node node) {
    return classes(node, DEPTH);
  }

  /** Whether boxing an integer needs no object. */
  public final boolean fitsSmall(Node integer) {
    return range(integer).isWithin(SMALL);
  }

  protected Range narrowRange(Node node, Range range) {
    return range;
  }

  protected int narrowClasses(Node node, int classes) {
    return classes;
  }

  private int classes(Node node, int depth) {
    int classes =
        switch (node.op()) {
          case CONSTANT -> WordClass.ofBits(node.immediate());
          case HEAP_CONSTANT -> WordClass.ofObject(node.payload(HeapObject.class));
          case ALLOCATE -> WordClass.OBJECT;
          case ADD -> range(node).isWithin(SMALL_WORDS) ? WordClass.SMALL_INTEGER : WordClass.ANY;
          case BOX_FLOAT -> WordClass.FLOAT;
          case BOX_INTEGER ->
              fitsSmall(node.input(0)) ? WordClass.SMALL_INTEGER : WordClass.INTEGER;
          case SELECT ->
              depth == 0
                  ? WordClass.ANY
                  : classes(node.input(1), depth - 1) | classes(node.input(2), depth - 1);
          default -> WordClass.ANY;
        };
    return narrowClasses(node, classes);
  }

  private Range range(Node node, int depth) {
    if (node.type() != Type.INT) {
      return Range.ALL;
    }
    if (node.isConstant()) {
      return new Range(node.immediate(), node.immediate());
    }
    return narrowRange(node, depth == 0 ? Range.ALL : derivedRange(node, depth - 1));
  }

  private Range derivedRange(Node node, int depth) {
    return switch (node.op()) {
      case EQUAL, LESS, BELOW, FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> Range.CONDITION;
      case IS_REFERENCE, IS_INTEGER, IS_FLOAT -> Range.CONDITION;
      case LOAD -> {
        int bytes = node.payload(Access.class).width().bytes();
        yield bytes < Long.BYTES ? Range.unsigned(bytes * Byte.SIZE) : Range.ALL;
      }
      case ZERO_EXTEND -> Range.unsigned((int) node.immediate());
      case SIGN_EXTEND -> Range.signed((int) node.immediate());
      case LEADING_ZEROS -> new Range(0, Long.SIZE);
      case SELECT -> range(node.input(1), depth).union(range(node.input(2), depth));
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, AND, OR, XOR ->
          arithmeticRange(node.op(), range(node.input(0), depth), range(node.input(1), depth));
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          node.input(1).isConstant()
              ? shiftRange(node.op(), range(node.input(0), depth), node.input(1).immediate() & 63)
              : Range.ALL;
      default -> Range.ALL;
    };
  }

  private static Range arithmeticRange(Op op, Range a, Range b) {
    return switch (op) {
      case ADD -> a.plus(b);
      case SUBTRACT -> a.plus(b.negated());
      case MULTIPLY -> a.times(b);
      case DIVIDE ->
          b.low() > 0
              ? new Range(Math.min(a.low() / b.low(), 0), Math.max(a.high() / b.low(), 0))
              : Range.ALL;
      case REMAINDER ->
          b.low() > 0 ? new Range(a.isNonNegative() ? 0 : 1 - b.high(), b.high() - 1) : Range.ALL;
      case AND -> {
        long limitA = a.isNonNegative() ? a.high() : Long.MAX_VALUE;
        long limitB = b.isNonNegative() ? b.high() : Long.MAX_VALUE;
        yield a.isNonNegative() || b.isNonNegative()
            ? new Range(0, Math.min(limitA, limitB))
            : bitwiseRange(a.union(b));
      }
      default -> bitwiseRange(a.union(b));
    };
  }

  private static Range bitwiseRange(Range operands) {
    int bits = operands.magnitudeBits();
    return operands.isNonNegative() ? Range.unsigned(bits) : Range.signed(bits + 1);
  }

  private static Range shiftRange(Op op, Range value, long count) {
    if (op == Op.SHIFT_LEFT) {
      return value.times(new Range(1L << count, 1L << count));
    }
    if (op == Op.SHIFT_RIGHT || value.isNonNegative() || count == 0) {
      return new Range(value.low() >> count, value.high() >> count);
    }
    return new Range(0, -1L >>> count);
  }
}
