package dev.perigee.jit.ir;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation and the value that it produces.
 *
 * <p>There are no use lists. {@link #replaceWith} leaves a forwarding pointer, which the accessors
 * of every user follow.
 */
public final class Node {
  private final int id;
  private final Op op;
  private Type type;
  private Node[] inputs;
  private long immediate;
  private @Nullable Object payload;
  private @Nullable Node state;
  private @Nullable Node base;
  private @Nullable Node replacement;
  private @Nullable Block block;
  private @Nullable SourcePoint point;

  Node(int id, Op op, Type type, Node[] inputs) {
    this.id = id;
    this.op = op;
    this.type = type;
    this.inputs = inputs;
  }

  /** Unique in the graph and below {@link Graph#nodeCount}, to index side tables. */
  public int id() {
    return id;
  }

  public Op op() {
    return op;
  }

  public Type type() {
    return type;
  }

  public void setType(Type newType) {
    type = newType;
  }

  public int inputCount() {
    return inputs.length;
  }

  public Node input(int index) {
    Node input = inputs[index];
    if (input.replacement != null) {
      input = input.resolved();
      inputs[index] = input;
    }
    return input;
  }

  /** A copy of the inputs. */
  public Node[] inputs() {
    Node[] copy = new Node[inputs.length];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = input(i);
    }
    return copy;
  }

  public void setInput(int index, Node input) {
    inputs[index] = input;
  }

  public void setInputs(Node... newInputs) {
    inputs = newInputs;
  }

  public void addInput(Node input) {
    inputs = Arrays.copyOf(inputs, inputs.length + 1);
    inputs[inputs.length - 1] = input;
  }

  public void removeInput(int index) {
    Node[] rest = Arrays.copyOf(inputs, inputs.length - 1);
    System.arraycopy(inputs, index + 1, rest, index, rest.length - index);
    inputs = rest;
  }

  public long immediate() {
    return immediate;
  }

  public Node setImmediate(long value) {
    immediate = value;
    return this;
  }

  public @Nullable Object payload() {
    return payload;
  }

  /** The payload of an operation that always has one. */
  public <T> T payload(Class<T> kind) {
    return kind.cast(Objects.requireNonNull(payload));
  }

  public Node setPayload(@Nullable Object value) {
    payload = value;
    return this;
  }

  /** The {@link Op#STATE} in which the interpreter takes over. Nodes share states. */
  public @Nullable Node state() {
    return state == null ? null : state.resolved();
  }

  public Node setState(@Nullable Node value) {
    state = value;
    return this;
  }

  /**
   * For a pointer, once bases are analysed: the reference that it moves with, which stays live at
   * every safepoint where the pointer is.
   */
  public @Nullable Node base() {
    return base == null ? null : base.resolved();
  }

  public void setBase(Node value) {
    base = value;
  }

  /** Null if the node floats. */
  public @Nullable Block block() {
    return block;
  }

  /** For passes that edit a block's list themselves. */
  public void setBlock(@Nullable Block value) {
    block = value;
  }

  /** Where it came from. A pass's node has that of what it replaces or of its state, or none. */
  public @Nullable SourcePoint point() {
    return point == null && state != null ? state.point : point;
  }

  public Node setPoint(@Nullable SourcePoint value) {
    point = value;
    return this;
  }

  /** Redirects every use. The caller takes this node out of its block. */
  public void replaceWith(Node other) {
    Node target = other.resolved();
    if (target != this) {
      replacement = target;
      target.point = target.point == null ? point : target.point;
    }
  }

  public boolean isReplaced() {
    return replacement != null;
  }

  /** This node, or what has replaced it. */
  public Node resolved() {
    Node node = this;
    while (node.replacement != null) {
      node = node.replacement;
    }
    return node;
  }

  /** Whether it boxes a number; a state that holds such a node uses only the number. */
  public boolean isBox() {
    return op == Op.BOX_INTEGER || op == Op.BOX_FLOAT;
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  public boolean isConstant(long bits) {
    return op == Op.CONSTANT && immediate == bits;
  }

  /** The value of a FLOAT constant. */
  public double floatValue() {
    return Double.longBitsToDouble(immediate);
  }

  public boolean isAnyConstant() {
    return op == Op.CONSTANT || op == Op.HEAP_CONSTANT;
  }

  /** Two different nodes of which this is true are never the same object. */
  public boolean isKnownObject() {
    return op == Op.ALLOCATE || op == Op.HEAP_CONSTANT;
  }

  /** For a condition: whether it is the opposite of its first input. */
  public boolean isNegation() {
    return op == Op.XOR && input(1).isConstant(1);
  }

  @Override
  public String toString() {
    return "v" + id;
  }
}
