package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sweeps that have one step, and what pointers would gain them, in instructions an iteration.
 *
 * <p>The target adds a scaled index and a displacement to a base for nothing, so only the
 * arithmetic beneath those can be saved. Against that, a pointer that walks costs an addition. One
 * that stays put costs nothing, but needs a counter of this pace for its index.
 */
final class Pace {
  private static final int MAX_SCALE_SHIFT = 3;
  private static final double MULTIPLICATION_COST = 2;

  final List<Sweep> sweeps = new ArrayList<>();

  private double arithmetic;
  private @Nullable Node counter;
  private int shift;
  private boolean counterIsFree;

  private Pace() {}

  /** The uses must take the offsets of all the sweeps as unused. */
  static List<Pace> of(ScalarEvolution evolution, List<Sweep> sweeps, CounterUses uses) {
    List<Pace> paces = new ArrayList<>();
    BitSet counted = new BitSet();
    for (Sweep sweep : sweeps) {
      int at = 0;
      while (at < paces.size() && !Algebra.same(paces.get(at).step(), sweep.step())) {
        at++;
      }
      if (at == paces.size()) {
        paces.add(new Pace());
        paces.getLast().findCounter(evolution, sweep.step(), uses);
      }
      Pace pace = paces.get(at);
      pace.sweeps.add(sweep);
      for (Node access : sweep.accesses()) {
        pace.arithmetic += cost(scaledIndex(access.input(1)), evolution.loop(), uses, counted);
      }
    }
    return paces;
  }

  double gainByWalking() {
    return arithmetic - sweeps.size();
  }

  /** By the better of the two kinds of pointer. */
  double gain() {
    return walks() ? gainByWalking() : arithmetic - (counterIsFree ? 0 : 1);
  }

  boolean walks() {
    return counter == null;
  }

  void index(Preheader preheader) {
    for (Sweep sweep : sweeps) {
      sweep.index(preheader, Objects.requireNonNull(counter), shift);
    }
  }

  private Scev step() {
    return sweeps.getFirst().step();
  }

  private void findCounter(ScalarEvolution evolution, Scev step, CounterUses uses) {
    for (Node phi : evolution.loop().header().phis()) {
      if (!counterIsFree && evolution.of(phi) instanceof Scev.Recurrence form) {
        for (int bits = 0; bits <= MAX_SCALE_SHIFT; bits++) {
          if (Algebra.same(Algebra.multiply(form.step(), 1L << bits), step)) {
            counter = phi;
            shift = bits;
            counterIsFree = uses.isKept(phi);
          }
        }
      }
    }
  }

  /** Of computing a node that nothing but offsets wants. Forms are small, and so is the depth. */
  private static double cost(Node node, Loop loop, CounterUses uses, BitSet counted) {
    if (!loop.contains(node.block()) || uses.isKept(node) || counted.get(node.id())) {
      return 0;
    }
    counted.set(node.id());
    double share = Objects.requireNonNull(node.block()).frequency() / loop.header().frequency();
    double cost = node.op() == Op.PHI ? 0 : Math.min(share, 1);
    cost *= node.op() == Op.MULTIPLY && !isAddressable(node.input(1)) ? MULTIPLICATION_COST : 1;
    for (int i = 0; i < node.inputCount(); i++) {
      cost += cost(node.input(i), loop, uses, counted);
    }
    return cost;
  }

  /** Whether multiplying by it is adding a scaled index to itself. */
  private static boolean isAddressable(Node factor) {
    return factor.isConstant(3) || factor.isConstant(5) || factor.isConstant(9);
  }

  /** What is left of an offset once an address mode has taken its displacement and scale. */
  private static Node scaledIndex(Node offset) {
    Node index = offset.op() == Op.ADD && offset.input(1).isConstant() ? offset.input(0) : offset;
    boolean scaled =
        index.op() == Op.SHIFT_LEFT
            && index.input(1).isConstant()
            && index.input(1).immediate() <= MAX_SCALE_SHIFT;
    return scaled ? index.input(0) : index;
  }
}
