package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.number.Arithmetic;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates operations on numeric literals. Like PUC Lua it declines those that raise errors or
 * give a float zero or NaN, so the same variables are compile-time constants in both.
 */
final class ConstantFolder {
  private ConstantFolder() {}

  /** The value of a unary operation, or null. */
  static @Nullable Object fold(Opcode op, Expr operand) {
    if (!(operand instanceof Expr.Literal literal)) {
      return null;
    }
    return switch (op) {
      case NOT -> Boolean.valueOf(!literal.isTrue());
      case NEGATE -> fold(Opcode.SUBTRACT, new Expr.Literal(0L), operand);
      case BIT_NOT -> fold(Opcode.BIT_XOR, new Expr.Literal(-1L), operand);
      default -> null;
    };
  }

  /** The value of an arithmetic or bitwise operation, or null. */
  static @Nullable Number fold(Opcode op, Expr left, Expr right) {
    if (!(left instanceof Expr.Literal first && first.value instanceof Number a)
        || !(right instanceof Expr.Literal second && second.value instanceof Number b)) {
      return null;
    }
    boolean divides = op == Opcode.DIVIDE || op == Opcode.FLOOR_DIVIDE || op == Opcode.MODULO;
    if (divides && b.doubleValue() == 0) {
      return null;
    }
    if (op.compareTo(Opcode.BIT_AND) >= 0) {
      return isIntegral(a) && isIntegral(b) ? onIntegers(op, a.longValue(), b.longValue()) : null;
    }
    if (a instanceof Long && b instanceof Long && op != Opcode.DIVIDE && op != Opcode.POWER) {
      return onIntegers(op, a.longValue(), b.longValue());
    }
    double result = onFloats(op, a.doubleValue(), b.doubleValue());
    return result == 0 || Double.isNaN(result) ? null : Double.valueOf(result);
  }

  private static boolean isIntegral(Number number) {
    return number instanceof Long || Arithmetic.isIntegral(number.doubleValue());
  }

  private static Long onIntegers(Opcode op, long a, long b) {
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case MODULO -> Arithmetic.modulo(a, b);
      case FLOOR_DIVIDE -> Arithmetic.floorDivide(a, b);
      case BIT_AND -> a & b;
      case BIT_OR -> a | b;
      case BIT_XOR -> a ^ b;
      case SHIFT_LEFT -> Arithmetic.shiftLeft(a, b);
      case SHIFT_RIGHT -> Arithmetic.shiftRight(a, b);
      default -> throw new IllegalArgumentException(op.name());
    };
  }

  private static double onFloats(Opcode op, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case MODULO -> Arithmetic.modulo(a, b);
      case POWER -> Arithmetic.power(a, b);
      case DIVIDE -> a / b;
      case FLOOR_DIVIDE -> Arithmetic.floorDivide(a, b);
      default -> throw new IllegalArgumentException(op.name());
    };
  }
}
