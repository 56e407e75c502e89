package dev.perigee.jit.scev;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.scev.Scev.Add;
import dev.perigee.jit.scev.Scev.Constant;
import dev.perigee.jit.scev.Scev.Invariant;
import dev.perigee.jit.scev.Scev.Multiply;
import dev.perigee.jit.scev.Scev.Recurrence;
import dev.perigee.jit.scev.Scev.Shift;
import dev.perigee.jit.scev.Scev.SignExtend;
import dev.perigee.jit.scev.Scev.ZeroExtend;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds simplified forms, by laws that hold modulo 2^64: constants fold, like terms combine, and a
 * recurrence takes in whatever is invariant in its loop.
 *
 * <p>Pattern switches and the equality of records are avoided in this package, because linking them
 * costs a cold JVM more than the analysis does.
 */
public final class Algebra {
  public static final Scev ZERO = new Constant(0);

  private Algebra() {}

  /** A node taken as given. */
  public static Scev leaf(Node node) {
    return node.isConstant() ? new Constant(node.immediate()) : new Invariant(node);
  }

  public static Scev recurrence(Loop loop, Scev start, Scev step) {
    return isConstant(step, 0) ? start : new Recurrence(loop, start, step);
  }

  public static Scev add(Scev a, long constant) {
    return constant == 0 ? a : add(a, new Constant(constant));
  }

  public static Scev add(Scev a, Scev b) {
    if (a instanceof Recurrence x && b instanceof Recurrence y && x.loop() == y.loop()) {
      return recurrence(x.loop(), add(x.start(), y.start()), add(x.step(), y.step()));
    }
    if (a instanceof Recurrence x && b.isInvariantIn(x.loop())) {
      return new Recurrence(x.loop(), add(x.start(), b), x.step());
    }
    if (b instanceof Recurrence y && a.isInvariantIn(y.loop())) {
      return add(b, a);
    }
    List<Scev> terms = new ArrayList<>();
    long constant = collect(a, terms) + collect(b, terms);
    if (constant != 0 || terms.isEmpty()) {
      terms.add(new Constant(constant));
    }
    Scev sum = terms.getFirst();
    for (int i = 1; i < terms.size(); i++) {
      sum = new Add(sum, terms.get(i));
    }
    return sum;
  }

  public static Scev subtract(Scev a, Scev b) {
    return add(a, multiply(b, -1));
  }

  public static Scev multiply(Scev a, long factor) {
    if (factor == 0 || factor == 1) {
      return factor == 0 ? ZERO : a;
    }
    if (a instanceof Constant constant) {
      return new Constant(constant.value() * factor);
    }
    if (a instanceof Add sum) {
      return add(multiply(sum.left(), factor), multiply(sum.right(), factor));
    }
    if (a instanceof Recurrence x) {
      return recurrence(x.loop(), multiply(x.start(), factor), multiply(x.step(), factor));
    }
    return factorOf(a) == 1
        ? new Multiply(a, new Constant(factor))
        : multiply(withoutFactor(a), factorOf(a) * factor);
  }

  public static Scev multiply(Scev a, Scev b) {
    if (b instanceof Constant constant) {
      return multiply(a, constant.value());
    }
    if (a instanceof Recurrence x && b.isInvariantIn(x.loop())) {
      return recurrence(x.loop(), multiply(x.start(), b), multiply(x.step(), b));
    }
    if (a instanceof Constant || b instanceof Recurrence y && a.isInvariantIn(y.loop())) {
      return multiply(b, a);
    }
    Scev left = withoutFactor(a);
    Scev right = withoutFactor(b);
    Scev product =
        compare(left, right) <= 0 ? new Multiply(left, right) : new Multiply(right, left);
    return multiply(product, factorOf(a) * factorOf(b));
  }

  public static Scev shift(Scev value, Scev count) {
    if (count instanceof Constant constant) {
      return multiply(value, 1L << constant.value());
    }
    if (value instanceof Recurrence x && count.isInvariantIn(x.loop())) {
      return recurrence(x.loop(), shift(x.start(), count), shift(x.step(), count));
    }
    return isConstant(value, 0) ? ZERO : new Shift(value, count);
  }

  public static Scev extend(Scev value, int bits, boolean signed) {
    if (value instanceof Constant constant) {
      int spare = Long.SIZE - bits;
      long top = constant.value() << spare;
      return new Constant(signed ? top >> spare : top >>> spare);
    }
    if (value instanceof SignExtend inner && inner.bits() >= bits) {
      return extend(inner.value(), bits, signed);
    }
    if (value instanceof ZeroExtend inner && inner.bits() >= bits) {
      return extend(inner.value(), bits, signed);
    }
    return signed ? new SignExtend(value, bits) : new ZeroExtend(value, bits);
  }

  /** The constant term: of a recurrence, that of its start. */
  public static long offsetOf(Scev form) {
    if (form instanceof Recurrence recurrence) {
      return offsetOf(recurrence.start());
    }
    Scev last = form instanceof Add sum ? sum.right() : form;
    return last instanceof Constant constant ? constant.value() : 0;
  }

  public static Scev withoutOffset(Scev form) {
    return add(form, -offsetOf(form));
  }

  /** Equal forms have equal values; forms that differ may too. */
  public static boolean same(Scev a, Scev b) {
    return compare(a, b) == 0;
  }

  static boolean isConstant(Scev form, long value) {
    return form instanceof Constant constant && constant.value() == value;
  }

  static long factorOf(Scev term) {
    return term instanceof Multiply product && product.right() instanceof Constant constant
        ? constant.value()
        : 1;
  }

  /** The same for forms that are the {@link #same}. */
  static long hash(Scev form) {
    long hash = label(form);
    List<Scev> operands = form.operands();
    for (int i = 0; i < operands.size(); i++) {
      hash = hash * 31 + hash(operands.get(i)) + 1;
    }
    return hash;
  }

  static int size(Scev form) {
    int size = 1;
    for (Scev operand : form.operands()) {
      size += size(operand);
    }
    return size;
  }

  private static Scev withoutFactor(Scev term) {
    return factorOf(term) == 1 ? term : ((Multiply) term).left();
  }

  /** Merges the terms of a form into a sorted list, and returns its constant. */
  private static long collect(Scev form, List<Scev> terms) {
    if (form instanceof Constant constant) {
      return constant.value();
    }
    if (form instanceof Add sum) {
      return collect(sum.left(), terms) + collect(sum.right(), terms);
    }
    Scev bare = withoutFactor(form);
    int at = 0;
    while (at < terms.size() && compare(withoutFactor(terms.get(at)), bare) < 0) {
      at++;
    }
    if (at < terms.size() && same(withoutFactor(terms.get(at)), bare)) {
      return collect(multiply(bare, factorOf(terms.remove(at)) + factorOf(form)), terms);
    }
    terms.add(at, form);
    return 0;
  }

  private static int compare(Scev a, Scev b) {
    if (a.getClass() != b.getClass()) {
      return a.getClass().getName().compareTo(b.getClass().getName());
    }
    int order = Long.compare(label(a), label(b));
    List<Scev> left = a.operands();
    List<Scev> right = b.operands();
    for (int i = 0; order == 0 && i < left.size(); i++) {
      order = compare(left.get(i), right.get(i));
    }
    return order;
  }

  /** What tells a form from others of its class that have the same operands. */
  private static long label(Scev form) {
    if (form instanceof Constant constant) {
      return constant.value();
    }
    if (form instanceof Invariant invariant) {
      return invariant.node().id();
    }
    if (form instanceof Recurrence recurrence) {
      return recurrence.loop().header().id();
    }
    if (form instanceof SignExtend extension) {
      return extension.bits();
    }
    return form instanceof ZeroExtend extension ? extension.bits() : 0;
  }
}
