package dev.perigee.lua.lib.math;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that give integers or tell them from floats. */
final class IntegerNodes {
  private IntegerNodes() {}

  private abstract static class Rounding extends BuiltinNode {
    private static final int TOO_LARGE = SUBCLASS_PATH;

    Rounding(BuiltinFunction function) {
      super(function);
    }

    /** A whole number as an integer, if one has that value. */
    final long narrow(long vm, double whole) {
      if (whole >= -0x1p63 && whole < 0x1p63) {
        return Word.ofInteger(vm, (long) whole);
      }
      enter(TOO_LARGE);
      return Word.ofFloat(whole);
    }
  }

  /** {@code floor} and {@code ceil}. */
  static final class Round extends Rounding {
    private final boolean upward;

    Round(BuiltinFunction function, boolean upward) {
      super(function);
      this.upward = upward;
    }

    @Override
    public int execute(long vm, long frame) {
      if (isInteger(vm, 0)) {
        return result(vm, argument(vm, 0));
      }
      double value = number(vm, 0);
      return result(vm, narrow(vm, upward ? Math.ceil(value) : Math.floor(value)));
    }
  }

  /** {@code modf}. */
  static final class SplitFraction extends Rounding {
    SplitFraction(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      if (isInteger(vm, 0)) {
        return results(vm, argument(vm, 0), Word.ofFloat(0));
      }
      double value = number(vm, 0);
      double whole = value < 0 ? Math.ceil(value) : Math.floor(value);
      return results(vm, narrow(vm, whole), Word.ofFloat(value == whole ? 0 : value - whole));
    }
  }

  static final class ToInteger extends BuiltinNode {
    private static final int NOT_A_NUMBER = SUBCLASS_PATH;
    private static final int NOT_INTEGRAL = SUBCLASS_PATH << 1;

    ToInteger(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long value = any(vm, 0);
      if (isInteger(vm, 0)) {
        return result(vm, value);
      } else if (!Word.isFloat(value)) {
        enter(NOT_A_NUMBER);
        value = Conversions.toNumber(vm, value);
      }
      if (Conversions.isIntegral(value)) {
        return result(vm, Word.ofInteger(vm, Conversions.toInteger(value)));
      }
      enter(NOT_INTEGRAL);
      return result(vm, Word.NIL);
    }
  }

  /** {@code math.type}. */
  static final class Subtype extends BuiltinNode {
    private static final int NOT_A_NUMBER = SUBCLASS_PATH;

    private final HeapConstant integerName;
    private final HeapConstant floatName;

    Subtype(BuiltinFunction function) {
      super(function);
      integerName = literal("integer");
      floatName = literal("float");
    }

    @Override
    public int execute(long vm, long frame) {
      long value = any(vm, 0);
      if (isInteger(vm, 0)) {
        return result(vm, integerName.get(vm));
      } else if (Word.isFloat(value)) {
        return result(vm, floatName.get(vm));
      }
      enter(NOT_A_NUMBER);
      return result(vm, Word.NIL);
    }
  }

  static final class UnsignedLess extends BuiltinNode {
    UnsignedLess(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Word.ofBoolean(Word.below(integer(vm, 0), integer(vm, 1))));
    }
  }
}
