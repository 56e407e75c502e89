package dev.perigee.jit.ir;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Phis, then nodes in order, of which the last is a terminator. The lists are live. Their class is
 * named so that C1, which compiles most of the compiler, can inline their methods.
 */
public final class Block {
  private final int id;
  private final ArrayList<Node> phis = new ArrayList<>(0);
  private final ArrayList<Node> nodes = new ArrayList<>();
  private final ArrayList<Block> predecessors = new ArrayList<>(2);
  private final ArrayList<Block> successors = new ArrayList<>(2);
  private double frequency;
  private boolean headsTail;
  private @Nullable Object loopPosition;

  Block(int id, double frequency) {
    this.id = id;
    this.frequency = frequency;
  }

  /** Unique in the graph and below {@link Graph#blockCount}, to index side tables. */
  public int id() {
    return id;
  }

  public ArrayList<Node> phis() {
    return phis;
  }

  public ArrayList<Node> nodes() {
    return nodes;
  }

  public ArrayList<Block> predecessors() {
    return predecessors;
  }

  public ArrayList<Block> successors() {
    return successors;
  }

  /** Estimated runs for each entry to the graph. Estimates need not add up at joins. */
  public double frequency() {
    return frequency;
  }

  public void setFrequency(double value) {
    frequency = value;
  }

  /** Whether this block's loop does only the few iterations that a faster copy leaves over. */
  public boolean headsTail() {
    return headsTail;
  }

  public void markAsHeadOfTail() {
    headsTail = true;
  }

  /** For the header of a loop that has no state at its start: the payload that one would have. */
  public @Nullable Object loopPosition() {
    return loopPosition;
  }

  public void setLoopPosition(@Nullable Object position) {
    loopPosition = position;
  }

  public Node terminator() {
    return nodes.getLast();
  }

  /** Appends a node or a phi. */
  public Node add(Node node) {
    (node.op() == Op.PHI ? phis : nodes).add(node);
    node.setBlock(this);
    return node;
  }

  /** Adds an edge; the caller extends the target's phis. */
  public void linkTo(Block target) {
    successors.add(target);
    target.predecessors.add(this);
  }

  @Override
  public String toString() {
    return "b" + id;
  }
}
