package dev.perigee.jit.machine;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.SourcePoint;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A statement or an expression. Only leaves may be shared, as rewriters change operands in place.
 * An expression has no effect that its statement could see, so operands run in any order.
 */
public final class Tree {
  /** What a target's own node means. */
  public interface Extension {}

  /** In {@link #results}: nothing reads this position. */
  public static final int UNUSED = -1;

  private static final Tree[] LEAF = {};

  public final Operator operator;
  public final Sort sort;
  final Tree[] operands;
  private long immediate;
  private int size = Long.BYTES;
  private @Nullable Extension extension;
  private @Nullable Node origin;
  private @Nullable SourcePoint point;
  private int[] results = Instruction.NONE;

  public Tree(Operator operator, Sort sort, Tree... operands) {
    this.operator = operator;
    this.sort = sort;
    this.operands = operands;
  }

  public static Tree value(int number, Sort sort) {
    return new Tree(Operator.VALUE, sort, LEAF).setImmediate(number);
  }

  public static Tree constant(long bits) {
    return new Tree(Operator.CONSTANT, Sort.INTEGER, LEAF).setImmediate(bits);
  }

  public static Tree integer(Operator operator, Tree... operands) {
    return new Tree(operator, Sort.INTEGER, operands);
  }

  public static Tree integer(Operator operator, Tree left, long right) {
    return integer(operator, left, constant(right));
  }

  public static Tree condition(Operator operator, Tree... operands) {
    return new Tree(operator, Sort.CONDITION, operands);
  }

  public static Tree statement(Operator operator, Tree... operands) {
    return new Tree(operator, Sort.STATEMENT, operands);
  }

  public static Tree extension(Extension extension, Sort sort, Tree... operands) {
    Tree tree = new Tree(Operator.EXTENSION, sort, operands);
    tree.extension = extension;
    return tree;
  }

  public int operandCount() {
    return operands.length;
  }

  public Tree operand(int index) {
    return operands[index];
  }

  public void setOperand(int index, Tree operand) {
    operands[index] = operand;
  }

  public Tree left() {
    return operands[0];
  }

  public Tree right() {
    return operands[1];
  }

  public long immediate() {
    return immediate;
  }

  public Tree setImmediate(long value) {
    immediate = value;
    return this;
  }

  /** In bytes, where an operator has one. */
  public int size() {
    return size;
  }

  public Tree setSize(int bytes) {
    size = bytes;
    return this;
  }

  /** For a statement with a state or a payload: the node that has them. */
  public Node origin() {
    return Objects.requireNonNull(origin);
  }

  Tree setOrigin(Node node) {
    origin = node;
    return this;
  }

  /** Where in the source it came from. An expression with none counts as part of its user. */
  public @Nullable SourcePoint point() {
    return point;
  }

  Tree setPoint(@Nullable SourcePoint value) {
    point = value;
    return this;
  }

  /** For an entry or a call: the value that each position of the convention defines. */
  public int[] results() {
    return results;
  }

  Tree setResults(int[] values) {
    results = values;
    return this;
  }

  public boolean is(Operator wanted) {
    return operator == wanted;
  }

  public boolean is(Extension wanted) {
    return extension == wanted;
  }

  public boolean isConstant() {
    return operator == Operator.CONSTANT;
  }

  public boolean isConstant(long bits) {
    return operator == Operator.CONSTANT && immediate == bits;
  }

  /** Whether this applies the operator to something and a constant. */
  public boolean isWithConstant(Operator wanted) {
    return operator == wanted && operands[1].isConstant();
  }

  /** Whether two expressions of one statement are written alike, and so give the same. */
  public boolean matches(Tree other) {
    boolean same =
        operator == other.operator
            && sort == other.sort
            && extension == other.extension
            && immediate == other.immediate
            && size == other.size
            && operands.length == other.operands.length;
    for (int i = 0; same && i < operands.length; i++) {
      same = operands[i].matches(other.operands[i]);
    }
    return same;
  }
}
