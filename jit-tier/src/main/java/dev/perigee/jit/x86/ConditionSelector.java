package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.OpKind;
import dev.perigee.jit.machine.Operator;
import dev.perigee.jit.machine.Tree;
import dev.perigee.jit.x86.X86Instruction.Form;

/** Turns a condition tree into instructions, of which the last leaves the answer in the flags. */
final class ConditionSelector {
  private final ExpressionSelector expressions;

  ConditionSelector(ExpressionSelector expressions) {
    this.expressions = expressions;
  }

  /** The code that holds afterwards if the condition does. */
  Condition flags(Tree tree) {
    return switch (tree.operator) {
      case NOT -> flags(tree.left()).negated();
      case EQUAL -> compare(tree, Condition.EQUAL, Condition.EQUAL);
      case LESS -> compare(tree, Condition.LESS, Condition.GREATER);
      case BELOW -> compare(tree, Condition.BELOW, Condition.ABOVE);
      // An unordered comparison sets the carry flag, so only "above" is false for NaN.
      case FLOAT_LESS -> compareFloats(tree, Condition.ABOVE);
      case FLOAT_LESS_EQUAL -> compareFloats(tree, Condition.ABOVE_EQUAL);
      case FLOAT_EQUAL -> {
        int left = expressions.value(tree.left());
        Operand right = expressions.operand(tree.right());
        expressions.add(Form.FLOAT_EQUAL).inRegister(left).with(right);
        yield Condition.EQUAL;
      }
      case IS_INTEGER -> {
        int word = expressions.value(tree.left());
        expressions.add(Form.IS_INTEGER).inRegister(word);
        yield Condition.ABOVE_EQUAL;
      }
      case EXTENSION -> disjoint(tree.left(), tree.right());
      default -> throw new IllegalArgumentException(tree.operator + " is no condition");
    };
  }

  private Condition compareFloats(Tree tree, Condition condition) {
    int greater = expressions.value(tree.right());
    Operand lesser = expressions.operand(tree.left());
    int code = expressions.features.pick(Code.UCOMISD_XMM_XMMM64, Code.VEX_VUCOMISD_XMM_XMMM64);
    expressions.plain(code).inRegister(greater).with(lesser);
    return condition;
  }

  private Condition compare(Tree tree, Condition straight, Condition swapped) {
    return rank(tree.left()) > rank(tree.right())
        ? compare(tree.right(), tree.left(), swapped)
        : compare(tree.left(), tree.right(), straight);
  }

  /** The higher of two operands goes second. */
  private static int rank(Tree tree) {
    if (Patterns.isImmediate(tree)) {
      return 3;
    } else if (tree.isConstant() || tree.is(Operator.SLOT)) {
      return 2;
    }
    return Patterns.isWordLoad(tree) ? 1 : 0;
  }

  private Condition compare(Tree left, Tree right, Condition condition) {
    long constant = right.immediate();
    if (right.isConstant() && isNarrowLoad(left) && constant >>> left.size() * Byte.SIZE == 0) {
      compareNarrow(left, constant);
      return switch (condition) {
        case LESS -> Condition.BELOW;
        case GREATER -> Condition.ABOVE;
        default -> condition;
      };
    }
    if (right.isConstant(0) && !Patterns.isWordLoad(left)) {
      int value = expressions.value(left);
      expressions.plain(Code.TEST_RM64_R64).inRegister(value).inRegister(value);
    } else if (Patterns.isImmediate(right)) {
      Operand operand = expressions.operand(left);
      expressions
          .plain(Arithmetic.COMPARE.codeWith(constant))
          .with(operand)
          .operand(Arithmetic.immediate(constant));
    } else {
      int value = expressions.value(left);
      Operand operand = expressions.operand(right);
      expressions.plain(Arithmetic.COMPARE.code).inRegister(value).with(operand).commutes =
          condition == Condition.EQUAL && operand.isRegister();
    }
    return condition;
  }

  private void compareNarrow(Tree load, long constant) {
    Operand address = expressions.address(load.left());
    if (load.size() == 1) {
      expressions.plain(Code.CMP_RM8_IMM8).with(address).operand(Operand.byteImmediate(constant));
    } else {
      boolean isShort = constant <= Byte.MAX_VALUE;
      expressions
          .plain(isShort ? Code.CMP_RM32_IMM8 : Code.CMP_RM32_IMM32)
          .with(address)
          .operand(
              Operand.immediate(isShort ? OpKind.IMMEDIATE8TO32 : OpKind.IMMEDIATE32, constant));
    }
  }

  private Condition disjoint(Tree left, Tree right) {
    long mask = right.immediate();
    if (right.isConstant() && mask >>> Byte.SIZE == 0) {
      Operand low = expressions.operand(left, 1);
      expressions.plain(Code.TEST_RM8_IMM8).with(low).operand(Operand.byteImmediate(mask));
    } else if (Patterns.isImmediate(right)) {
      Operand word = expressions.operand(left);
      expressions.plain(Code.TEST_RM64_IMM32).with(word).operand(Operand.wordImmediate(mask));
    } else {
      int value = expressions.value(left);
      Operand other = expressions.operand(right);
      expressions.plain(Code.TEST_RM64_R64).with(other).inRegister(value);
    }
    return Condition.EQUAL;
  }

  private static boolean isNarrowLoad(Tree tree) {
    return tree.is(Operator.LOAD) && tree.size() < Long.BYTES;
  }
}
