package dev.perigee.jit.machine;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.Technique;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rewrites that suit every processor. Afterwards a constant operand is on the right where the
 * operator allows, and a constant term is outermost in its sum, where an address can take it.
 */
public final class Simplifier extends Rewriter {
  /** The size of the allocation that later ones may join, while nothing can see the gap. */
  private @Nullable Tree openSize;

  private int openObject;
  private final boolean expandsDivision;

  public Simplifier(MachineFunction function) {
    super(function);
    expandsDivision = function.uses(Technique.CONSTANT_DIVISION);
  }

  @Override
  protected Tree integer(Tree tree) {
    return switch (tree.operator) {
      case ADD -> add(tree.left(), tree.right());
      case SUBTRACT ->
          tree.right().isConstant()
              ? add(tree.left(), Tree.constant(-tree.right().immediate()))
              : tree;
      case MULTIPLY -> multiply(constantRight(tree));
      case SHIFT_LEFT ->
          tree.right().isConstant() ? shiftLeft(tree.left(), (int) tree.right().immediate()) : tree;
      case DIVIDE, REMAINDER -> divide(tree);
      case AND -> and(constantRight(tree));
      case OR -> constantRight(tree);
      case XOR ->
          constantRight(tree).left().is(Operator.TRUTH) && tree.right().isConstant(1)
              ? Tree.integer(Operator.TRUTH, not(tree.left().left()))
              : tree;
      case BOX_INTEGER ->
          isSmall(tree.left()) ? add(tree.left(), Tree.constant(-Word.INTEGER_BIAS)) : tree;
      case FLOAT_TO_BITS -> floatToBits(tree);
      default -> tree;
    };
  }

  @Override
  protected Tree floating(Tree tree) {
    if (tree.is(Operator.BITS_TO_FLOAT) && tree.left().is(Operator.FLOAT_TO_BITS)) {
      return tree.left().left();
    }
    return tree;
  }

  @Override
  protected Tree condition(Tree tree) {
    if (tree.is(Operator.NOT)) {
      return not(tree.left());
    }
    if (tree.is(Operator.EQUAL) && constantRight(tree).right().isConstant(0)) {
      Tree tested = tree.left();
      if (tested.is(Operator.TRUTH)) {
        return not(tested.left());
      } else if (tested.is(Operator.SUBTRACT)) {
        return Tree.condition(Operator.EQUAL, tested.left(), tested.right());
      }
    }
    return tree;
  }

  @Override
  protected Tree statement(Tree tree) {
    switch (tree.operator) {
      case STORE -> {
        if (baseOf(tree).is(Operator.VALUE) && baseOf(tree).immediate() == Values.CONTEXT) {
          // It may set the allocation top.
          openSize = null;
        }
        if (tree.right().isConstant()) {
          tree.setOperand(1, Tree.constant(tree.right().immediate()));
          return mergeStores(tree);
        }
      }
      case ASSIGN -> {
        if (tree.left().is(Operator.ALLOCATE) && tree.left().left().isConstant()) {
          mergeAllocation(tree);
        }
      }
      case BARRIER_STORE -> {}
      default -> openSize = null;
    }
    return tree;
  }

  private static Tree constantRight(Tree tree) {
    Tree left = tree.left();
    if (left.isConstant()) {
      tree.setOperand(0, tree.right());
      tree.setOperand(1, left);
    }
    return tree;
  }

  private static Tree add(Tree left, Tree right) {
    if (right.isConstant()) {
      if (left.isConstant()) {
        return Tree.constant(left.immediate() + right.immediate());
      }
      if (left.isWithConstant(Operator.ADD)) {
        return add(left.left(), Tree.constant(left.right().immediate() + right.immediate()));
      }
      return right.immediate() == 0 ? left : Tree.integer(Operator.ADD, left, right);
    }
    if (left.isConstant()) {
      return add(right, left);
    }
    if (left.isWithConstant(Operator.ADD)) {
      return add(add(left.left(), right), left.right());
    }
    if (right.isWithConstant(Operator.ADD)) {
      return add(add(left, right.left()), right.right());
    }
    return Tree.integer(Operator.ADD, left, right);
  }

  private static Tree shiftLeft(Tree tree, int count) {
    if (tree.isWithConstant(Operator.ADD) && (count & 63) <= UseCounts.MAX_SCALE_SHIFT) {
      return add(shiftLeft(tree.left(), count), Tree.constant(tree.right().immediate() << count));
    }
    return (count & 63) == 0 ? tree : Tree.integer(Operator.SHIFT_LEFT, tree, count & 63);
  }

  private static Tree multiply(Tree tree) {
    long factor = tree.right().immediate();
    return tree.right().isConstant() && Long.bitCount(factor) == 1
        ? shiftLeft(tree.left(), Long.numberOfTrailingZeros(factor))
        : tree;
  }

  private Tree divide(Tree tree) {
    if (!expandsDivision || !tree.right().isConstant() || tree.right().isConstant(0)) {
      return tree;
    }
    Tree dividend = share(tree.left());
    Tree quotient = ConstantDivision.quotient(dividend, tree.right().immediate());
    if (tree.is(Operator.DIVIDE)) {
      return quotient;
    }
    Tree product = multiply(Tree.integer(Operator.MULTIPLY, quotient, tree.right()));
    return Tree.integer(Operator.SUBTRACT, dividend, product);
  }

  private static Tree and(Tree tree) {
    return tree.right().isConstant(0xFFFF_FFFFL)
        ? Tree.integer(Operator.ZERO_EXTEND, tree.left()).setSize(Integer.BYTES)
        : tree;
  }

  private static boolean isSmall(Tree tree) {
    return switch (tree.operator) {
      case CONSTANT -> Word.fitsSmall(tree.immediate());
      case LOAD, SIGN_EXTEND, ZERO_EXTEND -> tree.size() < Long.BYTES;
      case AND ->
          isSmall(tree.right()) && tree.right().isConstant() && tree.right().immediate() > 0;
      default -> false;
    };
  }

  private static Tree floatToBits(Tree tree) {
    Tree operand = tree.left();
    return switch (operand.operator) {
      case CONSTANT -> Tree.constant(operand.immediate());
      case BITS_TO_FLOAT -> operand.left();
      case LOAD -> Tree.integer(Operator.LOAD, operand.left());
      default -> tree;
    };
  }

  private static Tree not(Tree condition) {
    return condition.is(Operator.NOT) ? condition.left() : Tree.condition(Operator.NOT, condition);
  }

  /** Joins a constant store with the one before it, for as long as they are halves of one. */
  private Tree mergeStores(Tree store) {
    List<Tree> done = preceding();
    if (store.size() == Long.BYTES || done.isEmpty()) {
      return store;
    }
    Tree other = done.getLast();
    if (!other.is(Operator.STORE)
        || !other.right().isConstant()
        || other.size() != store.size()
        || !baseOf(store).is(Operator.VALUE)
        || !baseOf(store).matches(baseOf(other))
        || (offsetOf(store) ^ offsetOf(other)) != store.size()) {
      return store;
    }
    done.removeLast();
    Tree low = offsetOf(store) < offsetOf(other) ? store : other;
    Tree high = low == store ? other : store;
    int bits = store.size() * Byte.SIZE;
    long both = low.right().immediate() & (1L << bits) - 1 | high.right().immediate() << bits;
    low.setOperand(1, Tree.constant(both));
    return mergeStores(low.setSize(2 * store.size()));
  }

  private static Tree baseOf(Tree store) {
    return store.left().isWithConstant(Operator.ADD) ? store.left().left() : store.left();
  }

  private static long offsetOf(Tree store) {
    return store.left().isWithConstant(Operator.ADD) ? store.left().right().immediate() : 0;
  }

  private void mergeAllocation(Tree assignment) {
    Tree size = assignment.left().left();
    if (openSize == null) {
      openSize = size;
      openObject = (int) assignment.immediate();
    } else {
      Tree first = Tree.value(openObject, Sort.INTEGER);
      assignment.setOperand(0, Tree.integer(Operator.ADD, first, openSize.immediate()));
      openSize.setImmediate(openSize.immediate() + size.immediate());
    }
  }
}
