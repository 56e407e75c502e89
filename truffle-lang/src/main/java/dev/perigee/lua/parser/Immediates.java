package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Opcode;

/**
 * Which literals PUC Lua's instructions can carry. It loads the others with an instruction of their
 * own, whose line a hook sees; here every literal is an operand, and those leave a line mark.
 */
final class Immediates {
  private Immediates() {}

  static boolean isNumeral(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value instanceof Number;
  }

  static boolean fitsKey(Expr.Literal key) {
    return key.isFieldName() || (key.value instanceof Long index && index >= 0 && index <= 255);
  }

  static boolean fitsOrdering(Expr.Literal operand) {
    return operand.value instanceof Number number
        && number.doubleValue() == (double) number.longValue()
        && number.longValue() >= -127
        && number.longValue() <= 128;
  }

  static boolean fitsArithmetic(Opcode op, Expr.Literal operand, boolean onTheLeft) {
    return switch (op) {
      case ADD, MULTIPLY -> isNumeral(operand);
      case BIT_AND, BIT_OR, BIT_XOR -> operand.value instanceof Long;
      case SHIFT_LEFT -> operand.value instanceof Long && fitsOrdering(operand);
      case SHIFT_RIGHT -> !onTheLeft && operand.value instanceof Long && fitsOrdering(operand);
      default -> !onTheLeft && isNumeral(operand);
    };
  }
}
