package dev.perigee.jit.scev;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Node;
import java.util.List;

/**
 * The closed form of a 64-bit integer. All arithmetic wraps, as the IR's does, so a form is exact
 * and says nothing about order; that takes {@link Facts}. {@link Algebra} builds simplified forms.
 */
public sealed interface Scev {
  default List<Scev> operands() {
    return List.of();
  }

  /** Whether the form has one value throughout a run of the loop. */
  default boolean isInvariantIn(Loop loop) {
    for (Scev operand : operands()) {
      if (!operand.isInvariantIn(loop)) {
        return false;
      }
    }
    return true;
  }

  /** A known number. */
  record Constant(long value) implements Scev {
    @Override
    public String toString() {
      return Long.toString(value);
    }
  }

  /** A value taken as given. It is invariant in every loop but those that compute it. */
  record Invariant(Node node) implements Scev {
    @Override
    public boolean isInvariantIn(Loop loop) {
      return !loop.contains(node.block());
    }

    @Override
    public String toString() {
      return node.toString();
    }
  }

  /** The low bits of a value, as an unsigned number. */
  record ZeroExtend(Scev value, int bits) implements Scev {
    @Override
    public List<Scev> operands() {
      return List.of(value);
    }

    @Override
    public String toString() {
      return "u" + bits + "(" + value + ")";
    }
  }

  /** The low bits of a value, as a signed number. */
  record SignExtend(Scev value, int bits) implements Scev {
    @Override
    public List<Scev> operands() {
      return List.of(value);
    }

    @Override
    public String toString() {
      return "i" + bits + "(" + value + ")";
    }
  }

  /** Sums nest to the left, with their terms in a fixed order and a constant last. */
  record Add(Scev left, Scev right) implements Scev {
    @Override
    public List<Scev> operands() {
      return List.of(left, right);
    }

    @Override
    public String toString() {
      return "(" + left + " + " + right + ")";
    }
  }

  /** A constant factor is outermost and on the right. */
  record Multiply(Scev left, Scev right) implements Scev {
    @Override
    public List<Scev> operands() {
      return List.of(left, right);
    }

    @Override
    public String toString() {
      return left + " * " + right;
    }
  }

  /** A left shift by a count, modulo 64, that is no constant. */
  record Shift(Scev value, Scev count) implements Scev {
    @Override
    public List<Scev> operands() {
      return List.of(value, count);
    }

    @Override
    public String toString() {
      return "(" + value + " << " + count + ")";
    }
  }

  /** {@code start + k * step} after k back edges of the loop, in which both are invariant. */
  record Recurrence(Loop loop, Scev start, Scev step) implements Scev {
    @Override
    public List<Scev> operands() {
      return List.of(start, step);
    }

    @Override
    public boolean isInvariantIn(Loop other) {
      return !other.contains(loop.header()) && Scev.super.isInvariantIn(other);
    }

    public Scev at(Scev iteration) {
      return Algebra.add(start, Algebra.multiply(step, iteration));
    }

    @Override
    public String toString() {
      return "{" + start + ", +, " + step + "}" + loop.header();
    }
  }
}
