package dev.perigee.lua.lib.math;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.number.Arithmetic;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that the JDK computes for both tiers, so that their results never differ. */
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

  private static final double LOG2_OF_E = 1.4426950408889634;
  private static final double SQRT_OF_HALF = 0.7071067811865476;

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
          case COS -> Math.cos(x);
          case COSH -> Math.cosh(x);
          case EXP -> Math.exp(x);
          case LOG -> Math.log(x);
          case LOG10 -> Math.log10(x);
          case SIN -> Math.sin(x);
          case SINH -> Math.sinh(x);
          case TAN -> Math.tan(x);
          case TANH -> Math.tanh(x);
          case ATAN, LDEXP -> throw new IllegalArgumentException("takes two arguments");
        };
    boolean periodic = function == SIN || function == COS || function == TAN;
    return Arithmetic.withNanOfC(result, x, periodic || Double.isNaN(x) ? x : Double.NaN);
  }

  @TruffleBoundary
  @Pure
  private static double angle(double y, double x) {
    return Arithmetic.withNanOfC(Math.atan2(y, x), y, x);
  }

  @TruffleBoundary
  @Pure
  private static double scale(double x, long exponent) {
    return Math.scalb(x, (int) exponent);
  }

  @TruffleBoundary
  @Pure
  private static double logarithm(double x, double base) {
    if (base == 10) {
      return apply(LOG10, x);
    } else if (base != 2) {
      return apply(LOG, x) / apply(LOG, base);
    }
    // With the fraction around 1, powers of two are exact and nothing cancels.
    double fraction = FloatParts.fraction(x);
    int doublings = fraction < SQRT_OF_HALF ? 1 : 0;
    double logOfFraction = apply(LOG, Math.scalb(fraction, doublings));
    return Math.fma(logOfFraction, LOG2_OF_E, FloatParts.exponent(x) - doublings);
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
      if (kind == ATAN) {
        return angle(x, has(vm, 1) ? number(vm, 1) : 1);
      } else if (kind == LDEXP) {
        return scale(x, integer(vm, 1));
      } else if (kind == LOG && has(vm, 1)) {
        return logarithm(x, number(vm, 1));
      }
      return apply(kind, x);
    }
  }
}
