package dev.perigee.lua.lib.math;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.number.Arithmetic;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that are an operation or two. */
final class ArithmeticNodes {
  private ArithmeticNodes() {}

  static final class Absolute extends BuiltinNode {
    Absolute(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      if (isInteger(vm, 0)) {
        return result(vm, Word.ofInteger(vm, Math.abs(Word.asInteger(argument(vm, 0)))));
      }
      return result(vm, Word.ofFloat(Math.abs(number(vm, 0))));
    }
  }

  static final class SquareRoot extends BuiltinNode {
    SquareRoot(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Word.ofFloat(Math.sqrt(number(vm, 0))));
    }
  }

  static final class Scale extends BuiltinNode {
    private final double factor;

    Scale(BuiltinFunction function, double factor) {
      super(function);
      this.factor = factor;
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Word.ofFloat(number(vm, 0) * factor));
    }
  }

  static final class Power extends BuiltinNode {
    Power(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Word.ofFloat(Arithmetic.power(number(vm, 0), number(vm, 1))));
    }
  }

  /** The remainder of a division that truncates. */
  static final class Remainder extends BuiltinNode {
    Remainder(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      if (isInteger(vm, 0) && isInteger(vm, 1)) {
        long dividend = Word.asInteger(argument(vm, 0));
        long divisor = Word.asInteger(argument(vm, 1));
        require(divisor != 0, 1, "zero");
        return result(vm, Word.ofInteger(vm, divisor == -1 ? 0 : dividend % divisor));
      }
      double a = number(vm, 0);
      double b = number(vm, 1);
      if (a >= 0 && b > 0) {
        return result(vm, Word.ofFloat(Arithmetic.modulo(a, b)));
      }
      return result(vm, Word.ofFloat(Arithmetic.truncatedRemainder(a, b)));
    }
  }

  /** {@code frexp}. */
  static final class SplitExponent extends BuiltinNode {
    SplitExponent(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      double value = number(vm, 0);
      return results(
          vm,
          Word.ofFloat(FloatParts.fraction(value)),
          Word.ofInteger(vm, FloatParts.exponent(value)));
    }
  }
}
