package dev.perigee.jit.machine;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.HeapObject;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * Makes the tree of a node from those that were folded into it, and spells out the encoding of
 * words. A type test does most of the work of unboxing, so an unboxing behind one takes its result.
 */
final class Expressions {
  /** A test's result is not kept for a block that runs less often than this, relatively. */
  private static final double REUSE_SHARE = 0.2;

  /** What a type test left in a value, valid wherever the block dominates. */
  private record Unboxed(Op test, int value, Block block) {}

  private final UseCounts counts;
  private final Dominators dominators;
  private final int[] numbers;
  private final @Nullable Unboxed[] unboxed;
  private Block block;

  Expressions(UseCounts counts, Dominators dominators, int[] numbers) {
    this.counts = counts;
    this.dominators = dominators;
    this.numbers = numbers;
    unboxed = new Unboxed[numbers.length];
    block = dominators.reversePostorder().getFirst();
  }

  static Sort sortOf(Node node) {
    return node.type() == Type.FLOAT || node.type() == Type.VECTOR ? Sort.FLOAT : Sort.INTEGER;
  }

  void enter(Block next) {
    block = next;
  }

  /** From here on, {@code value} holds the tested word's integer, or its float's bits. */
  void noteUnboxed(Node test, int value, Block from) {
    unboxed[test.input(0).id()] = new Unboxed(test.op(), value, from);
  }

  /** What a user of the node reads. */
  Tree use(Node node) {
    return switch (node.op()) {
      case CONSTANT -> new Tree(Operator.CONSTANT, sortOf(node)).setImmediate(node.immediate());
      case HEAP_CONSTANT ->
          Tree.integer(Operator.SLOT).setImmediate(node.payload(HeapObject.class).slot());
      case CONTEXT -> Tree.value(Values.CONTEXT, Sort.INTEGER);
      default -> {
        if (counts.isInlined(node)) {
          yield define(node).setPoint(node.point());
        }
        if (numbers[node.id()] == TreeBuilder.UNDEFINED) {
          throw new IllegalArgumentException(node + " is used before its definition");
        }
        yield Tree.value(numbers[node.id()], sortOf(node));
      }
    };
  }

  Tree[] inputsOf(Node node) {
    Tree[] inputs = new Tree[node.inputCount()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = use(node.input(i));
    }
    return inputs;
  }

  /** What computes the node. */
  Tree define(Node node) {
    if (UseCounts.isComparison(node)) {
      return Tree.integer(Operator.TRUTH, condition(node));
    }
    Sort sort = sortOf(node);
    return switch (node.op()) {
      case LOAD ->
          new Tree(Operator.LOAD, sort, address(node))
              .setSize(node.payload(Access.class).width().bytes());
      case DERIVE -> Tree.integer(Operator.ADD, inputsOf(node));
      case SELECT ->
          new Tree(
              Operator.SELECT,
              sort,
              condition(node.input(0)),
              use(node.input(1)),
              use(node.input(2)));
      case SIGN_EXTEND, ZERO_EXTEND ->
          Tree.integer(Operator.of(node.op()), inputsOf(node))
              .setSize((int) node.immediate() / Byte.SIZE);
      case BOX_FLOAT ->
          Tree.integer(
              Operator.ADD,
              Tree.integer(Operator.FLOAT_TO_BITS, inputsOf(node)),
              Word.FLOAT_OFFSET);
      case UNBOX_FLOAT -> {
        Tree bits = reuse(Op.IS_FLOAT, node);
        yield new Tree(Operator.BITS_TO_FLOAT, sort, bits != null ? bits : floatBits(node));
      }
      case UNBOX_INTEGER -> {
        Tree integer = reuse(Op.IS_INTEGER, node);
        yield integer != null ? integer : Tree.integer(Operator.UNBOX_INTEGER, inputsOf(node));
      }
      default -> new Tree(Operator.of(node.op()), sort, inputsOf(node));
    };
  }

  Tree condition(Node node) {
    if (!UseCounts.isComparison(node)) {
      return Tree.condition(Operator.NOT, isZero(use(node)));
    }
    return switch (node.op()) {
      case IS_REFERENCE ->
          isZero(Tree.integer(Operator.AND, use(node.input(0)), Word.NOT_REFERENCE_MASK));
      case IS_FLOAT -> areFloatBits(floatBits(node));
      default -> Tree.condition(Operator.of(node.op()), inputsOf(node));
    };
  }

  /** The bits of the float that the node's input would encode. */
  Tree floatBits(Node node) {
    return Tree.integer(Operator.ADD, use(node.input(0)), -Word.FLOAT_OFFSET);
  }

  static Tree areFloatBits(Tree bits) {
    return Tree.condition(Operator.BELOW, bits, Tree.constant(Word.MAX_FLOAT_BITS + 1));
  }

  /** Of a load or a store. */
  Tree address(Node access) {
    return address(access, use(UseCounts.beneathSteps(access.input(0), false)));
  }

  /** The same, given what its base is derived from. */
  Tree address(Node access, Tree object) {
    Node offset = access.input(1);
    Tree index = use(UseCounts.beneathSteps(offset, true));
    return Tree.integer(
        Operator.ADD, steps(access.input(0), false, object), steps(offset, true, index));
  }

  private static Tree steps(Node node, boolean mayScale, Tree beneath) {
    if (!UseCounts.isAddressStep(node, mayScale)) {
      return beneath;
    }
    Tree rest = steps(node.input(0), mayScale && !UseCounts.scales(node), beneath);
    Operator operator = node.op() == Op.DERIVE ? Operator.ADD : Operator.of(node.op());
    return Tree.integer(operator, rest, node.input(1).immediate());
  }

  private static Tree isZero(Tree tree) {
    return Tree.condition(Operator.EQUAL, tree, Tree.constant(0));
  }

  private @Nullable Tree reuse(Op test, Node unboxing) {
    Unboxed known = unboxed[unboxing.input(0).id()];
    return known != null
            && known.test == test
            && dominators.dominates(known.block, block)
            && block.frequency() >= REUSE_SHARE * known.block.frequency()
        ? Tree.value(known.value, Sort.INTEGER)
        : null;
  }
}
