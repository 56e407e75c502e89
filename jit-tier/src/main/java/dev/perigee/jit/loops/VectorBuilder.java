package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.VectorOp;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Appends vector operations, and spells out exactly those that the target lacks. */
final class VectorBuilder {
  private static final long TWO_TO_52 = Double.doubleToRawLongBits(0x1p52);
  private static final long TWO_TO_84 = Double.doubleToRawLongBits(0x1p84);
  private static final double HALVES_BIAS = 0x1p84 + 0x1p63 + 0x1p52;

  private final Graph graph;
  private final Builder at;
  private final Builder beforeLoop;
  private final Map<Node, Node> broadcasts = new HashMap<>();

  /** Broadcasts go to {@code beforeLoop}, once each. */
  VectorBuilder(Builder at, Builder beforeLoop) {
    graph = at.graph();
    this.at = at;
    this.beforeLoop = beforeLoop;
  }

  /** Whether {@link #lanewise} can do a scalar operation. */
  static boolean supports(Node node) {
    return switch (node.op()) {
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> node.input(1).isConstant();
      case FLOAT_NEGATE, FLOAT_ABS, FLOAT_TO_BITS, BITS_TO_FLOAT, BELOW -> true;
      default -> counterpart(node.op()) != null;
    };
  }

  /** Does in each lane what a scalar node does; a comparison gives a mask. */
  Node lanewise(Node node, Node... in) {
    return switch (node.op()) {
      case SHIFT_LEFT -> shift(VectorOp.SHIFT_LEFT, in[0], node.input(1).immediate() & 63);
      case SHIFT_RIGHT -> shift(VectorOp.SHIFT_RIGHT, in[0], node.input(1).immediate() & 63);
      case SHIFT_RIGHT_UNSIGNED -> shiftDown(in[0], node.input(1).immediate() & 63);
      case FLOAT_NEGATE -> flipSign(in[0]);
      case FLOAT_ABS -> apply(VectorOp.AND, in[0], constant(Long.MAX_VALUE));
      case FLOAT_TO_BITS, BITS_TO_FLOAT -> in[0];
      case BELOW -> apply(VectorOp.LESS, flipSign(in[0]), flipSign(in[1]));
      default -> apply(Objects.requireNonNull(counterpart(node.op())), in);
    };
  }

  static @Nullable VectorOp counterpart(Op op) {
    return switch (op) {
      case ADD -> VectorOp.ADD;
      case SUBTRACT -> VectorOp.SUBTRACT;
      case MULTIPLY -> VectorOp.MULTIPLY;
      case AND -> VectorOp.AND;
      case OR -> VectorOp.OR;
      case XOR -> VectorOp.XOR;
      case EQUAL -> VectorOp.EQUAL;
      case LESS -> VectorOp.LESS;
      case FLOAT_EQUAL -> VectorOp.FLOAT_EQUAL;
      case FLOAT_LESS -> VectorOp.FLOAT_LESS;
      case FLOAT_LESS_EQUAL -> VectorOp.FLOAT_LESS_EQUAL;
      case FLOAT_ADD -> VectorOp.FLOAT_ADD;
      case FLOAT_SUBTRACT -> VectorOp.FLOAT_SUBTRACT;
      case FLOAT_MULTIPLY -> VectorOp.FLOAT_MULTIPLY;
      case FLOAT_DIVIDE -> VectorOp.FLOAT_DIVIDE;
      case FLOAT_SQRT -> VectorOp.FLOAT_SQRT;
      case FLOAT_FLOOR -> VectorOp.FLOAT_FLOOR;
      case FLOAT_CEIL -> VectorOp.FLOAT_CEIL;
      case INT_TO_FLOAT -> VectorOp.INT_TO_FLOAT;
      default -> null;
    };
  }

  Node apply(VectorOp op, Node... in) {
    if (!graph.vectorUnit().missing().contains(op)) {
      return emit(at, op, 0, in);
    }
    return switch (op) {
      case MULTIPLY -> multiply(in[0], in[1]);
      case LESS -> less(in[0], in[1]);
      case INT_TO_FLOAT -> toFloat(in[0]);
      default -> throw new IllegalArgumentException("every target needs " + op);
    };
  }

  Node broadcast(Node scalar) {
    Node vector = broadcasts.get(scalar);
    if (vector == null) {
      vector = emit(beforeLoop, VectorOp.BROADCAST, 0, scalar);
      broadcasts.put(scalar, vector);
    }
    return vector;
  }

  Node constant(long bits) {
    return broadcast(graph.constant(bits));
  }

  /** Before the loop: {@code first + lane * step}. */
  Node series(Node first, long step) {
    Node steps = emit(beforeLoop, VectorOp.SERIES, step);
    return emit(beforeLoop, VectorOp.ADD, 0, steps, broadcast(first));
  }

  /** Takes the source of each lane. */
  Node permute(Node vector, int[] sources) {
    long pattern = 0;
    boolean moves = false;
    for (int lane = 0; lane < sources.length; lane++) {
      pattern |= (long) sources[lane] << 4 * lane;
      moves |= sources[lane] != lane;
    }
    return moves ? emit(at, VectorOp.PERMUTE, pattern, vector) : vector;
  }

  /** A conditional addition masks its addend, so that a sum waits for one operation only. */
  Node select(Node mask, Node yes, Node no) {
    if (mask.payload() == VectorOp.XOR && mask.input(1) == broadcasts.get(graph.constant(-1))) {
      return select(mask.input(0), no, yes);
    }
    VectorOp extreme = extremeOf(mask, yes, no);
    if (extreme != null && !graph.vectorUnit().missing().contains(extreme)) {
      return apply(extreme, yes, no);
    }
    if (addsTo(yes, no)) {
      return apply(VectorOp.ADD, no, apply(VectorOp.AND, yes.input(1), mask));
    } else if (addsTo(no, yes)) {
      return apply(VectorOp.ADD, yes, apply(VectorOp.AND, no.input(1), not(mask)));
    }
    return blend(mask, yes, no);
  }

  /** What it is to choose between two vectors by their own order. */
  private static @Nullable VectorOp extremeOf(Node mask, Node yes, Node no) {
    boolean floats = mask.payload() == VectorOp.FLOAT_LESS;
    if (!floats && mask.payload() != VectorOp.LESS) {
      return null;
    } else if (mask.input(0) == yes && mask.input(1) == no) {
      return floats ? VectorOp.FLOAT_MINIMUM : VectorOp.MINIMUM;
    } else if (mask.input(0) == no && mask.input(1) == yes) {
      return floats ? VectorOp.FLOAT_MAXIMUM : VectorOp.MAXIMUM;
    }
    return null;
  }

  private static boolean addsTo(Node sum, Node vector) {
    return sum.payload() == VectorOp.ADD && sum.input(0) == vector;
  }

  /** Chooses bit by bit. */
  private Node blend(Node mask, Node yes, Node no) {
    return apply(VectorOp.XOR, no, apply(VectorOp.AND, apply(VectorOp.XOR, yes, no), mask));
  }

  Node not(Node mask) {
    return apply(VectorOp.XOR, mask, constant(-1));
  }

  /** From lanes of 0 or 1. */
  Node maskOf(Node truths) {
    return apply(VectorOp.SUBTRACT, constant(0), truths);
  }

  Node signBits(Node vector) {
    return shiftDown(vector, Long.SIZE - 1);
  }

  private Node flipSign(Node vector) {
    return apply(VectorOp.XOR, vector, constant(Long.MIN_VALUE));
  }

  private Node shiftDown(Node vector, long count) {
    return shift(VectorOp.SHIFT_RIGHT_UNSIGNED, vector, count);
  }

  private Node shift(VectorOp op, Node vector, long count) {
    if (!graph.vectorUnit().missing().contains(op)) {
      return emit(at, op, count, vector);
    }
    // Biased by the lowest integer, signed order is unsigned order.
    return apply(
        VectorOp.SUBTRACT, shiftDown(flipSign(vector), count), constant(Long.MIN_VALUE >>> count));
  }

  private Node multiply(Node a, Node b) {
    Node crossed =
        apply(
            VectorOp.ADD,
            apply(VectorOp.MULTIPLY_HALVES, shiftDown(a, Integer.SIZE), b),
            apply(VectorOp.MULTIPLY_HALVES, shiftDown(b, Integer.SIZE), a));
    Node low = apply(VectorOp.MULTIPLY_HALVES, a, b);
    return apply(VectorOp.ADD, low, shift(VectorOp.SHIFT_LEFT, crossed, Integer.SIZE));
  }

  /** Where the signs differ the first decides, and elsewhere that of the difference. */
  private Node less(Node a, Node b) {
    return maskOf(signBits(blend(apply(VectorOp.XOR, a, b), a, apply(VectorOp.SUBTRACT, a, b))));
  }

  /** Each half becomes the fraction of a float. Only the last addition rounds. */
  private Node toFloat(Node integers) {
    Node lowHalves = apply(VectorOp.AND, integers, constant(0xFFFF_FFFFL));
    Node low = apply(VectorOp.OR, lowHalves, constant(TWO_TO_52));
    Node high =
        apply(VectorOp.XOR, shiftDown(integers, Integer.SIZE), constant(TWO_TO_84 | 1L << 31));
    Node unbiased =
        apply(VectorOp.FLOAT_SUBTRACT, high, broadcast(graph.floatConstant(HALVES_BIAS)));
    return apply(VectorOp.FLOAT_ADD, unbiased, low);
  }

  private Node emit(Builder place, VectorOp op, long immediate, Node... inputs) {
    Node node = graph.newNode(Op.VECTOR, op.type(), inputs).setPayload(op).setImmediate(immediate);
    return place instanceof Inserter inserter ? inserter.append(node) : place.block().add(node);
  }
}
