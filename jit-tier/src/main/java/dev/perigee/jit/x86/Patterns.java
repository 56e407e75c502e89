package dev.perigee.jit.x86;

import dev.perigee.jit.code.Technique;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Operator;
import dev.perigee.jit.machine.Rewriter;
import dev.perigee.jit.machine.Sort;
import dev.perigee.jit.machine.Tree;

/** Finds the shapes that x86 does in one instruction and replaces them with extension nodes. */
final class Patterns extends Rewriter {
  /** The extension nodes. */
  enum Node implements Tree.Extension {
    /** A base and perhaps an index; the size is the scale and the immediate the displacement. */
    ADDRESS,
    /** The condition that two integers share no bit. */
    DISJOINT,
    /** Rotates the low bytes, as many as the size, left by the immediate; clears the rest. */
    ROTATE,
    /** Adds the immediate to the word at an address. */
    ADD_TO_MEMORY
  }

  /** If not, it only makes each address legal. */
  private final boolean combines;

  private final Rotations rotations = new Rotations();

  Patterns(MachineFunction function) {
    super(function);
    combines = function.uses(Technique.ADDRESS_MODES);
  }

  @Override
  protected Tree integer(Tree tree) {
    return switch (tree.operator) {
      case ADD -> combines ? sum(tree) : tree;
      case OR, XOR, ZERO_EXTEND -> combines ? rotations.find(tree) : tree;
      default -> floating(tree);
    };
  }

  @Override
  protected Tree floating(Tree tree) {
    if (tree.is(Operator.LOAD)) {
      tree.setOperand(0, legalAddress(tree.left()));
    } else if (tree.is(Operator.BITS_TO_FLOAT) && isWordLoad(tree.left())) {
      return new Tree(Operator.LOAD, Sort.FLOAT, tree.left().left());
    }
    return tree;
  }

  @Override
  protected Tree condition(Tree tree) {
    if (combines
        && tree.is(Operator.EQUAL)
        && tree.right().isConstant(0)
        && tree.left().is(Operator.AND)) {
      Tree and = tree.left();
      return Tree.extension(Node.DISJOINT, Sort.CONDITION, and.left(), and.right());
    }
    return tree;
  }

  @Override
  protected Tree statement(Tree tree) {
    if (tree.is(Operator.ASSIGN)) {
      rotations.noteAssignment(tree);
    }
    if (tree.is(Operator.STORE) || tree.is(Operator.BARRIER_STORE)) {
      tree.setOperand(0, legalAddress(tree.left()));
    }
    if (combines
        && tree.is(Operator.STORE)
        && tree.size() == Long.BYTES
        && addsImmediate(tree.right())) {
      Tree sum = tree.right();
      if (isWordLoad(sum.left()) && sum.left().left().matches(tree.left())) {
        return Tree.extension(Node.ADD_TO_MEMORY, Sort.STATEMENT, tree.left())
            .setImmediate(sum.right().immediate());
      }
    }
    return tree;
  }

  private Tree legalAddress(Tree tree) {
    return combines ? address(tree) : based(tree);
  }

  static boolean isWordLoad(Tree tree) {
    return tree.is(Operator.LOAD) && tree.size() == Long.BYTES;
  }

  static boolean isImmediate(Tree tree) {
    return tree.isConstant() && Operand.fitsInt(tree.immediate());
  }

  /** A sum with a scaled term or with three terms is worth an address computation. */
  private static Tree sum(Tree tree) {
    Tree left = tree.left();
    Tree right = tree.right();
    if (isImmediate(right)) {
      boolean hasTwoTerms = left.is(Operator.ADD) && !left.right().isConstant();
      return left.is(Node.ADDRESS) || hasTwoTerms ? address(tree) : tree;
    }
    return isScaled(left) || isScaled(right) ? address(tree) : tree;
  }

  private static Tree address(Tree tree) {
    if (tree.is(Node.ADDRESS)) {
      return tree;
    }
    if (addsImmediate(tree)) {
      Tree inner = address(tree.left());
      long displacement = inner.immediate() + tree.right().immediate();
      return Operand.fitsInt(displacement)
          ? inner.setImmediate(displacement)
          : based(inner).setImmediate(tree.right().immediate());
    }
    if (!tree.is(Operator.ADD)) {
      return based(tree);
    }
    Tree index = isScaled(tree.left()) ? tree.left() : tree.right();
    Tree base = index == tree.left() ? tree.right() : tree.left();
    return isScaled(index)
        ? Tree.extension(Node.ADDRESS, Sort.INTEGER, base, index.left())
            .setSize(1 << index.right().immediate())
        : Tree.extension(Node.ADDRESS, Sort.INTEGER, base, index).setSize(1);
  }

  private static Tree based(Tree base) {
    return Tree.extension(Node.ADDRESS, Sort.INTEGER, base).setSize(1);
  }

  private static boolean addsImmediate(Tree tree) {
    return tree.is(Operator.ADD) && isImmediate(tree.right());
  }

  private static boolean isScaled(Tree tree) {
    return tree.isWithConstant(Operator.SHIFT_LEFT) && (tree.right().immediate() & ~3) == 0;
  }
}
