package dev.perigee.lua.lib.math;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.number.Arctangent;
import dev.perigee.lua.number.Arithmetic;
import dev.perigee.lua.number.Exponential;
import dev.perigee.lua.number.Logarithm;
import dev.perigee.lua.number.Trigonometry;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The elementary functions. The common ones are helpers; the JDK computes the others. */
enum Transcendental implements Builtin {
  ACOS,
  ASIN,
  ATAN,
  COS,
  COSH,
  EXP,
  LDEXP,
  LOG,
  LOG10,
  SIN,
  SINH,
  TAN,
  TANH;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new Apply(function, this).alone();
  }

  /** Outside a domain, the sign of the NaN is the one that the C library gives. */
  @TruffleBoundary
  @Pure
  private static double apply(Transcendental function, double x) {
    double result =
        switch (function) {
          case ACOS -> Math.acos(x);
          case ASIN -> Math.asin(x);
          case COSH -> Math.cosh(x);
          case SINH -> Math.sinh(x);
          case TANH -> Math.tanh(x);
          default -> throw new IllegalArgumentException(function.name());
        };
    return Arithmetic.withNanOfC(result, x, Double.NaN);
  }

  @TruffleBoundary
  @Pure
  private static double scale(double x, long exponent) {
    return Math.scalb(x, (int) exponent);
  }

  private static double logarithm(double x, double base) {
    if (base == 2) {
      return Logarithm.log2(x);
    }
    return base == 10 ? Logarithm.log10(x) : Logarithm.log(x) / Logarithm.log(base);
  }

  private static final class Apply extends BuiltinNode {
    private final Transcendental kind;

    Apply(BuiltinFunction function, Transcendental kind) {
      super(function);
      this.kind = kind;
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Word.ofFloat(compute(vm, number(vm, 0))));
    }

    private double compute(long vm, double x) {
      if (kind == SIN) {
        return Trigonometry.sin(x);
      } else if (kind == COS) {
        return Trigonometry.cos(x);
      } else if (kind == TAN) {
        return Trigonometry.tan(x);
      } else if (kind == EXP) {
        return Exponential.exp(x);
      } else if (kind == LOG) {
        return has(vm, 1) ? logarithm(x, number(vm, 1)) : Logarithm.log(x);
      } else if (kind == LOG10) {
        return Logarithm.log10(x);
      } else if (kind == ATAN) {
        return Arctangent.angle(x, has(vm, 1) ? number(vm, 1) : 1);
      } else if (kind == LDEXP) {
        return scale(x, integer(vm, 1));
      }
      return apply(kind, x);
    }
  }
}
