package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Header;
import org.jspecify.annotations.Nullable;

/**
 * Appends nodes to a block, unless they fold to a constant or to a node that exists. The rules are
 * in {@link IntegerRules}, {@link ComparisonRules}, {@link FloatRules} and {@link WordRules}; what
 * a rule builds is folded in turn.
 */
public class Builder {
  private final Graph graph;
  private final Knowledge knowledge;
  private Block block;

  /** Starts at the entry block. */
  public Builder(Graph graph) {
    this(graph, new Knowledge());
  }

  public Builder(Graph graph, Knowledge knowledge) {
    this.graph = graph;
    this.knowledge = knowledge;
    block = graph.entry();
  }

  public final Graph graph() {
    return graph;
  }

  public final Block block() {
    return block;
  }

  public final void setBlock(Block value) {
    block = value;
  }

  /** Any pure operation that has no immediate. */
  public final Node pure(Op op, Node... inputs) {
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = inputs[i].resolved();
    }
    return build(op, 0, inputs);
  }

  /** {@link Op#SIGN_EXTEND} or {@link Op#ZERO_EXTEND}. */
  public final Node extend(Op op, Node input, int bits) {
    return build(op, bits, new Node[] {input.resolved()});
  }

  /** The opposite of a condition. */
  public final Node not(Node condition) {
    return pure(Op.XOR, condition, graph.constant(1));
  }

  public final Node load(Node base, Node offset, Access access) {
    Node known = foldLoad(base.resolved(), offset.resolved(), access);
    if (known != null) {
      return known;
    }
    return append(graph.newNode(Op.LOAD, access.width().type(), base, offset).setPayload(access));
  }

  /**
   * Something simpler than an existing pure node or load, or null. The node itself stays as it is.
   */
  public final @Nullable Node fold(Node node) {
    if (node.op() == Op.LOAD) {
      return foldLoad(node.input(0), node.input(1), node.payload(Access.class));
    }
    return fold(node.op(), node.immediate(), node.inputs());
  }

  /** Places a node that no rule could fold; an override may answer with an equal one. */
  protected Node append(Node node) {
    return block.add(node);
  }

  final Knowledge knowledge() {
    return knowledge;
  }

  final Node constant(long value) {
    return graph.constant(value);
  }

  final Node condition(boolean value) {
    return graph.constant(value ? 1 : 0);
  }

  private Node build(Op op, long immediate, Node[] inputs) {
    Node folded = fold(op, immediate, inputs);
    if (folded != null) {
      return folded;
    }
    return append(graph.newNode(op, resultType(op, inputs), inputs).setImmediate(immediate));
  }

  private @Nullable Node fold(Op op, long immediate, Node[] in) {
    if (isCommutative(op) && rank(in[0]) > rank(in[1])) {
      return pure(op, in[1], in[0]);
    }
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, AND, OR, XOR ->
          IntegerRules.binary(this, op, in[0], in[1]);
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          IntegerRules.binary(this, op, in[0], in[1]);
      case SIGN_EXTEND, ZERO_EXTEND -> IntegerRules.extend(this, op, in[0], (int) immediate);
      case LEADING_ZEROS ->
          in[0].isConstant() ? constant(Long.numberOfLeadingZeros(in[0].immediate())) : null;
      case SELECT -> ComparisonRules.select(this, in[0], in[1], in[2]);
      case EQUAL, LESS, BELOW -> ComparisonRules.compare(this, op, in[0], in[1]);
      case FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> FloatRules.compare(this, op, in[0], in[1]);
      case FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE ->
          FloatRules.binary(this, op, in[0], in[1]);
      case FLOAT_NEGATE, FLOAT_ABS, FLOAT_SQRT, FLOAT_FLOOR, FLOAT_CEIL ->
          FloatRules.unary(this, op, in[0]);
      case INT_TO_FLOAT, FLOAT_TO_INT, FLOAT_TO_BITS, BITS_TO_FLOAT ->
          FloatRules.convert(this, op, in[0]);
      case IS_REFERENCE, IS_INTEGER, IS_FLOAT -> WordRules.test(this, op, in[0]);
      case BOX_INTEGER, BOX_FLOAT -> WordRules.box(this, op, in[0]);
      case UNBOX_INTEGER, UNBOX_FLOAT -> WordRules.unbox(this, op, in[0]);
      case DERIVE -> WordRules.derive(this, in[0], in[1]);
      default -> throw new IllegalArgumentException(op + " is not pure");
    };
  }

  private @Nullable Node foldLoad(Node base, Node offset, Access access) {
    if (base.op() != Op.HEAP_CONSTANT) {
      return null;
    }
    HeapObject object = base.payload(HeapObject.class);
    if (offset.isConstant(Header.KIND) && access.width() == Access.Width.U8) {
      return constant(object.kind());
    }
    if (offset.isConstant(Header.DESCRIPTOR)
        && access.width() == Access.Width.U32
        && access.region().immutable()) {
      return constant(Integer.toUnsignedLong(object.descriptor()));
    }
    return null;
  }

  public static boolean isCommutative(Op op) {
    return switch (op) {
      case ADD, MULTIPLY, AND, OR, XOR, EQUAL, FLOAT_EQUAL, FLOAT_ADD, FLOAT_MULTIPLY -> true;
      default -> false;
    };
  }

  /** The operand of higher rank goes to the right. */
  private static int rank(Node node) {
    return node.isConstant() ? 2 : node.op() == Op.HEAP_CONSTANT ? 1 : 0;
  }

  private static Type resultType(Op op, Node[] inputs) {
    return switch (op) {
      case FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE, FLOAT_NEGATE -> Type.FLOAT;
      case FLOAT_ABS, FLOAT_SQRT, FLOAT_FLOOR, FLOAT_CEIL -> Type.FLOAT;
      case INT_TO_FLOAT, BITS_TO_FLOAT, UNBOX_FLOAT -> Type.FLOAT;
      case BOX_INTEGER, BOX_FLOAT -> Type.VALUE;
      case DERIVE -> Type.POINTER;
      case SELECT -> join(inputs[1].type(), inputs[2].type());
      default -> Type.INT;
    };
  }

  /** The type of a choice between two values. */
  public static Type join(Type a, Type b) {
    return a == Type.INT || b == Type.POINTER ? b : a;
  }
}
