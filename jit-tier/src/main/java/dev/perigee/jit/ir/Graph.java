package dev.perigee.jit.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One unit of compilation: a reducible control-flow graph in SSA form. */
public final class Graph {
  private final String name;
  private final @Nullable Routine helper;
  private final ArrayList<Block> blocks = new ArrayList<>();
  private final ConstantPool integers = new ConstantPool(this, Type.INT);
  private final ConstantPool floats = new ConstantPool(this, Type.FLOAT);
  private final Map<Integer, Node> heapConstants = new HashMap<>();
  private final Node context;
  private @Nullable SourcePoint point;
  private int nodeCount;
  private int blockCount;
  private VectorUnit vectorUnit = VectorUnit.NONE;

  /** Starts a guest function, or the body of {@code helper}, with an empty entry block. */
  public Graph(String name, @Nullable Routine helper) {
    this.name = name;
    this.helper = helper;
    context = newNode(Op.CONTEXT, Type.INT);
    newBlock(1);
  }

  public String name() {
    return name;
  }

  /** Null for a guest function. A helper has no states, guards or safepoints. */
  public @Nullable Routine helper() {
    return helper;
  }

  /** Has no predecessors. */
  public Block entry() {
    return blocks.getFirst();
  }

  /** The live list, entry first and otherwise in no particular order. */
  public ArrayList<Block> blocks() {
    return blocks;
  }

  public VectorUnit vectorUnit() {
    return vectorUnit;
  }

  /** Lets the passes make vectors. */
  public void setVectorUnit(VectorUnit unit) {
    vectorUnit = unit;
  }

  public int nodeCount() {
    return nodeCount;
  }

  public int blockCount() {
    return blockCount;
  }

  public Block newBlock(double frequency) {
    Block block = new Block(blockCount++, frequency);
    blocks.add(block);
    return block;
  }

  /** Says where the nodes that are made from now on come from. */
  public void setPoint(@Nullable SourcePoint value) {
    point = value;
  }

  /** A node that is in no block yet. */
  public Node newNode(Op op, Type type, Node... inputs) {
    return new Node(nodeCount++, op, type, inputs).setPoint(point);
  }

  public Node context() {
    return context;
  }

  /** An integer, or a word that is no reference. Equal constants are one node. */
  public Node constant(long value) {
    return integers.get(value);
  }

  public Node floatConstant(double value) {
    return floats.get(Double.doubleToRawLongBits(value));
  }

  public Node heapConstant(HeapObject object) {
    Node node = heapConstants.get(object.slot());
    if (node == null) {
      node = newNode(Op.HEAP_CONSTANT, Type.VALUE).setPayload(object);
      heapConstants.put(object.slot(), node);
    }
    return node;
  }
}
