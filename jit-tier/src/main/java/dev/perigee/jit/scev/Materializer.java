package dev.perigee.jit.scev;

import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;

/** Turns a closed form back into nodes. */
public final class Materializer {
  private Materializer() {}

  /**
   * The form's leaves must dominate the builder's place. A recurrence has a value only {@link
   * Scev.Recurrence#at} some iteration.
   */
  public static Node emit(Builder at, Scev form) {
    if (form instanceof Scev.Constant constant) {
      return at.graph().constant(constant.value());
    }
    if (form instanceof Scev.Invariant invariant) {
      return invariant.node().resolved();
    }
    if (form instanceof Scev.Add sum) {
      return Algebra.factorOf(sum.right()) == -1
          ? binary(at, Op.SUBTRACT, sum.left(), Algebra.multiply(sum.right(), -1))
          : binary(at, Op.ADD, sum.left(), sum.right());
    }
    if (form instanceof Scev.Multiply product) {
      return binary(at, Op.MULTIPLY, product.left(), product.right());
    }
    if (form instanceof Scev.Shift shift) {
      return binary(at, Op.SHIFT_LEFT, shift.value(), shift.count());
    }
    if (form instanceof Scev.SignExtend extension) {
      return at.extend(Op.SIGN_EXTEND, emit(at, extension.value()), extension.bits());
    }
    if (form instanceof Scev.ZeroExtend extension) {
      return at.extend(Op.ZERO_EXTEND, emit(at, extension.value()), extension.bits());
    }
    throw new IllegalArgumentException(form + " has no single value");
  }

  public static Node binary(Builder at, Op op, Scev left, Scev right) {
    return at.pure(op, emit(at, left), emit(at, right));
  }
}
