package dev.perigee.jit.scev;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Knowledge;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Orders the closed forms of one loop, from the tests that lead to it and the bounds of counters.
 *
 * <p>A fact is {@code a + gap <= b}, where a and b are the wrapped, signed values of two forms and
 * the sum is exact. Forms that differ by a constant differ by that much only if ranges rule out a
 * wrap between them. A proof is a short chain of facts, so each query does bounded work.
 */
public final class Facts {
  private static final int MAX_FACTS = 64;
  private static final int MAX_ENTRY_FACTS = 24;
  private static final int MAX_ENTRY_NODES = 400;
  private static final int MAX_CHAIN = 2;

  /** Keeps sums of gaps and offsets far from overflow. */
  private static final long MAX_GAP = 1L << 40;

  /** A form, and the same split into its constant term and the rest. */
  private record Term(Scev form, Scev core, long offset) {
    static Term of(Scev form) {
      return new Term(form, Algebra.withoutOffset(form), Algebra.offsetOf(form));
    }

    boolean isShiftOf(Term other) {
      return !(core instanceof Scev.Constant) && Algebra.same(core, other.core);
    }
  }

  /** Holds in the blocks that {@code from} dominates. */
  private record Fact(Term lesser, long gap, Term greater, Block from) {}

  private final ScalarEvolution evolution;
  private final Dominators dominators;
  private final Knowledge knowledge = new Knowledge();
  private final List<Fact> facts = new ArrayList<>();

  /** The numbers of back edges that the loop may have taken. */
  private Range iterations = Range.ALL;

  Facts(ScalarEvolution evolution, Dominators dominators) {
    this.evolution = evolution;
    this.dominators = dominators;
  }

  /** Learns what the branch into a block tested, if that is the only way in. */
  public void learnEdgeInto(Block block) {
    List<Block> predecessors = block.predecessors();
    if (predecessors.size() == 1 && predecessors.getFirst().successors().size() == 2) {
      Block from = predecessors.getFirst();
      boolean answer = from.successors().getFirst() == block;
      learn(Comparison.of(from.terminator().input(0), answer), block);
    }
  }

  /**
   * Learns a test for all later queries in blocks that {@code from} dominates, itself included. So
   * the caller goes through a block in order.
   */
  public void learn(@Nullable Comparison test, Block from) {
    if (test == null || test.node().op() == Op.EQUAL || facts.size() >= MAX_FACTS) {
      return;
    }
    Scev lesser = evolution.of(test.lesser());
    Scev greater = evolution.of(test.greater());
    if (test.node().op() == Op.BELOW) {
      if (!range(greater, from).isNonNegative()) {
        return;
      }
      learn(Algebra.ZERO, 0, lesser, from);
    }
    learn(lesser, test.gap(), greater, from);
  }

  public boolean proves(Comparison test, Block at) {
    Scev lesser = evolution.of(test.lesser());
    Scev greater = evolution.of(test.greater());
    return switch (test.node().op()) {
      case LESS -> proves(lesser, test.gap(), greater, at);
      case BELOW -> provesUnsigned(lesser, test.gap(), greater, at);
      default ->
          !test.answer() && (proves(lesser, 1, greater, at) || proves(greater, 1, lesser, at));
    };
  }

  /** As {@link #proves(Scev, long, Scev, Block)}, and that neither form is negative. */
  public boolean provesUnsigned(Scev lesser, int gap, Scev greater, Block at) {
    return proves(Algebra.ZERO, 0, lesser, at) && proves(lesser, gap, greater, at);
  }

  /** Whether {@code lesser + gap <= greater} is certain. */
  public boolean proves(Scev lesser, long gap, Scev greater, Block at) {
    long boundedGap = Math.max(gap, -MAX_GAP);
    return gap <= MAX_GAP && chain(Term.of(lesser), boundedGap, Term.of(greater), at, MAX_CHAIN);
  }

  public Range range(Scev form, Block at) {
    return range(Term.of(form), at, MAX_CHAIN);
  }

  void learn(Scev lesser, long gap, Scev greater, Block from) {
    if (Math.abs(gap) <= MAX_GAP) {
      facts.add(new Fact(Term.of(lesser), gap, Term.of(greater), from));
    }
  }

  /** Learns the nearest tests that dominate the loop, and the counters of the loops around it. */
  void learnEntryConditions() {
    Block entry = evolution.preheader();
    int budget = MAX_ENTRY_NODES;
    Block block = entry;
    while (block != null && budget > 0 && facts.size() < MAX_ENTRY_FACTS) {
      List<Node> nodes = block.nodes();
      for (int i = nodes.size() - 1; i >= 0 && budget-- > 0; i--) {
        if (nodes.get(i).op() == Op.GUARD && facts.size() < MAX_ENTRY_FACTS) {
          learn(Comparison.of(nodes.get(i)), entry);
        }
      }
      learnEdgeInto(block);
      block = dominators.immediateDominator(block);
    }
    for (ScalarEvolution outer = evolution.outer(); outer != null; outer = outer.outer()) {
      for (TripCount count : outer.tripCounts()) {
        if (facts.size() < MAX_FACTS && count.cannotWrap()) {
          count.boundCounter(evolution, entry);
        }
      }
    }
  }

  void learnCounters() {
    for (TripCount count : evolution.tripCounts()) {
      if (facts.size() < MAX_FACTS && count.cannotWrap()) {
        count.boundCounter(evolution, evolution.loop().header());
        long most = count.mostPasses();
        if (most >= 0 && most < iterations.high()) {
          iterations = new Range(0, most);
        }
      }
    }
  }

  private boolean chain(Term lesser, long gap, Term greater, Block at, int depth) {
    long highest = range(lesser, at, MAX_CHAIN).high();
    if (fits(highest, gap) ? highest + gap <= range(greater, at, MAX_CHAIN).low() : gap < 0) {
      return true;
    }
    if (differExactly(lesser, greater, at)) {
      return greater.offset - lesser.offset >= gap;
    }
    for (int i = 0; depth > 0 && i < facts.size(); i++) {
      Fact fact = facts.get(i);
      if (dominators.dominates(fact.from, at) && differExactly(fact.lesser, lesser, at)) {
        long rest = gap + (lesser.offset - fact.lesser.offset) - fact.gap;
        if (chain(fact.greater, rest, greater, at, depth - 1)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the values differ by just the difference of their offsets, which is small. */
  private boolean differExactly(Term a, Term b, Block at) {
    long difference = b.offset - a.offset;
    if (difference < -MAX_GAP || difference > MAX_GAP || !a.isShiftOf(b)) {
      return false;
    }
    return difference == 0
        || fits(range(a, at, MAX_CHAIN), difference)
        || fits(range(b, at, MAX_CHAIN), -difference);
  }

  /** Each fact about a shift of the term bounds that shift, and so the term. */
  private Range range(Term term, Block at, int depth) {
    Range range = exactRange(term, at, depth);
    List<Long> tried = new ArrayList<>(List.of(term.offset));
    for (int i = 0; depth > 0 && i < 2 * facts.size(); i++) {
      Term other = i % 2 == 0 ? facts.get(i / 2).lesser : facts.get(i / 2).greater;
      if (other.offset != term.offset && other.isShiftOf(term) && !tried.contains(other.offset)) {
        tried.add(other.offset);
        long shift = term.offset - other.offset;
        range = narrow(range, exactRange(other, at, depth).plus(new Range(shift, shift)));
      }
    }
    return range;
  }

  private Range exactRange(Term term, Block at, int depth) {
    Range range = structuralRange(term.form, at, depth);
    for (int i = 0; depth > 0 && i < facts.size(); i++) {
      Fact fact = facts.get(i);
      if (isAbout(fact.lesser, term) && dominators.dominates(fact.from, at)) {
        long high = range(fact.greater, at, depth - 1).high();
        if (fits(high, -fact.gap)) {
          range = narrow(range, new Range(Long.MIN_VALUE, high - fact.gap));
        }
      } else if (isAbout(fact.greater, term) && dominators.dominates(fact.from, at)) {
        long low = range(fact.lesser, at, depth - 1).low();
        if (fits(low, fact.gap)) {
          range = narrow(range, new Range(low + fact.gap, Long.MAX_VALUE));
        }
      }
    }
    return range;
  }

  private static boolean isAbout(Term side, Term term) {
    return side.offset == term.offset && side.isShiftOf(term);
  }

  private Range structuralRange(Scev form, Block at, int depth) {
    if (form instanceof Scev.Constant constant) {
      return new Range(constant.value(), constant.value());
    }
    if (form instanceof Scev.Invariant leaf) {
      return leafRange(leaf.node(), at);
    }
    if (form instanceof Scev.SignExtend extension) {
      return Range.signed(extension.bits());
    }
    if (form instanceof Scev.ZeroExtend extension) {
      return Range.unsigned(extension.bits());
    }
    if (form instanceof Scev.Shift) {
      return Range.ALL;
    }
    Range first = operandRange(form.operands().getFirst(), at, depth);
    Range second = operandRange(form.operands().getLast(), at, depth);
    if (form instanceof Scev.Recurrence recurrence) {
      return first.plus(second.times(iterationsOf(recurrence.loop())));
    }
    return form instanceof Scev.Add ? first.plus(second) : first.times(second);
  }

  private Range operandRange(Scev operand, Block at, int depth) {
    return operand instanceof Scev.Invariant && depth > 0
        ? range(Term.of(operand), at, depth - 1)
        : structuralRange(operand, at, depth);
  }

  private Range leafRange(Node node, Block at) {
    ScalarEvolution outer = evolution.outer();
    if (outer != null
        && node.op() == Op.PHI
        && !evolution.loop().contains(node.block())
        && outer.nested(node) instanceof Scev.Recurrence recurrence) {
      return structuralRange(recurrence, at, 0);
    }
    return knowledge.range(node);
  }

  private Range iterationsOf(Loop loop) {
    ScalarEvolution outer = evolution.outer();
    if (loop == evolution.loop()) {
      return iterations;
    }
    return outer == null ? Range.ALL : outer.facts().iterationsOf(loop);
  }

  /** Ranges that contradict each other belong to code that never runs. */
  private static Range narrow(Range range, Range other) {
    Range common = range.intersect(other);
    return common == null ? range : common;
  }

  private static boolean fits(Range range, long addend) {
    return fits(range.low(), addend) && fits(range.high(), addend);
  }

  private static boolean fits(long value, long addend) {
    return value + addend < value == addend < 0;
  }
}
