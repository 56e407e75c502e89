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
 * wrap between them. Learning a fact narrows the ranges of its two sides at once; a proof is a
 * short chain of facts that ends in ranges. Both are filed by core, a form less its constant term,
 * and every list is capped, so each query does bounded work.
 */
public final class Facts {
  private static final int MAX_CORES = 64;
  private static final int MAX_FOR_CORE = 8;
  private static final int MAX_ENTRY_TESTS = 24;
  private static final int MAX_ENTRY_NODES = 400;
  private static final int MAX_CHAIN = 2;

  /** Keeps sums of gaps and offsets far from overflow. */
  private static final long MAX_GAP = 1L << 40;

  /** A form, and the same split into its constant term and the rest. */
  private record Term(Scev form, Scev core, long offset, long hash) {
    static Term of(Scev form) {
      Scev core = Algebra.withoutOffset(form);
      return new Term(form, core, Algebra.offsetOf(form), Algebra.hash(core));
    }

    boolean isShiftOf(Term other) {
      return hash == other.hash && Algebra.same(core, other.core);
    }
  }

  /** Holds in the blocks that {@code from} dominates. */
  private record Fact(Term lesser, long gap, Term greater, Block from) {}

  /** The range of a core plus this offset, in the blocks that {@code from} dominates. */
  private record Bound(long offset, Range range, Block from) {}

  /** What is known of the shifts of one term: their ranges, and what lies above them. */
  private record Dossier(Term term, List<Bound> bounds, List<Fact> above) {}

  private final ScalarEvolution evolution;
  private final Dominators dominators;
  private final Knowledge knowledge = new Knowledge();
  private final List<Dossier> dossiers = new ArrayList<>();

  /** The numbers of back edges that the loop may have taken. */
  private Range iterations = Range.ALL;

  Facts(ScalarEvolution evolution, Dominators dominators) {
    this.evolution = evolution;
    this.dominators = dominators;
  }

  /** Learns what the branch into a block tested, if that is the only way in. */
  public void learnEdgeInto(Block block) {
    learn(edgeInto(block), block);
  }

  /**
   * Learns a test for all later queries in blocks that {@code from} dominates, itself included. So
   * the caller goes through a block in order.
   */
  public void learn(@Nullable Comparison test, Block from) {
    if (test == null || test.node().op() == Op.EQUAL) {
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
    Term top = Term.of(greater);
    return gap <= MAX_GAP
        && chain(Term.of(lesser), Math.max(gap, -MAX_GAP), top, range(top, at), at, MAX_CHAIN);
  }

  public Range range(Scev form, Block at) {
    return range(Term.of(form), at);
  }

  void learn(Scev lesser, long gap, Scev greater, Block from) {
    Term low = Term.of(lesser);
    Term high = Term.of(greater);
    Range lowRange = range(low, from);
    Range highRange = range(high, from);
    if (fits(highRange.high(), -gap)) {
      bound(low, lowRange, new Range(Long.MIN_VALUE, highRange.high() - gap), from);
    }
    if (fits(lowRange.low(), gap)) {
      bound(high, highRange, new Range(lowRange.low() + gap, Long.MAX_VALUE), from);
    }
    Dossier dossier = Math.abs(gap) <= MAX_GAP ? open(low) : null;
    if (dossier != null && dossier.above.size() < MAX_FOR_CORE) {
      dossier.above.add(new Fact(low, gap, high, from));
    }
  }

  /** Learns the nearest tests that dominate the loop, and the counters of the loops around it. */
  void learnEntryConditions() {
    Block entry = evolution.preheader();
    List<Comparison> tests = new ArrayList<>();
    int budget = MAX_ENTRY_NODES;
    Block block = entry;
    while (block != null && budget > 0) {
      List<Node> nodes = block.nodes();
      for (int i = nodes.size() - 1; i >= 0 && budget-- > 0; i--) {
        addOrdering(nodes.get(i).op() == Op.GUARD ? Comparison.of(nodes.get(i)) : null, tests);
      }
      addOrdering(edgeInto(block), tests);
      block = dominators.immediateDominator(block);
    }
    for (int i = Math.min(tests.size(), MAX_ENTRY_TESTS) - 1; i >= 0; i--) {
      learn(tests.get(i), entry);
    }
    for (ScalarEvolution outer = evolution.outer(); outer != null; outer = outer.outer()) {
      for (TripCount count : outer.tripCounts()) {
        if (count.cannotWrap()) {
          count.boundCounter(evolution, entry);
        }
      }
    }
  }

  void learnCounters() {
    for (TripCount count : evolution.tripCounts()) {
      if (count.cannotWrap()) {
        count.boundCounter(evolution, evolution.loop().header());
        long most = count.mostPasses();
        if (most >= 0 && most < iterations.high()) {
          iterations = new Range(0, most);
        }
      }
    }
  }

  private static void addOrdering(@Nullable Comparison test, List<Comparison> tests) {
    if (test != null && test.node().op() != Op.EQUAL) {
      tests.add(test);
    }
  }

  private static @Nullable Comparison edgeInto(Block block) {
    List<Block> predecessors = block.predecessors();
    if (predecessors.size() != 1 || predecessors.getFirst().successors().size() != 2) {
      return null;
    }
    Block from = predecessors.getFirst();
    return Comparison.of(from.terminator().input(0), from.successors().getFirst() == block);
  }

  private void bound(Term term, Range known, Range limit, Block from) {
    Dossier dossier = known.isWithin(limit) ? null : open(term);
    if (dossier != null && dossier.bounds.size() < MAX_FOR_CORE) {
      dossier.bounds.add(new Bound(term.offset, narrow(known, limit), from));
    }
  }

  private @Nullable Dossier find(Term term) {
    for (int i = 0; i < dossiers.size(); i++) {
      if (dossiers.get(i).term.isShiftOf(term)) {
        return dossiers.get(i);
      }
    }
    return null;
  }

  private @Nullable Dossier open(Term term) {
    Dossier dossier = find(term);
    if (dossier == null && dossiers.size() < MAX_CORES && !(term.form instanceof Scev.Constant)) {
      dossier = new Dossier(term, new ArrayList<>(), new ArrayList<>());
      dossiers.add(dossier);
    }
    return dossier;
  }

  private boolean chain(Term lesser, long gap, Term greater, Range top, Block at, int depth) {
    Range range = range(lesser, at);
    if (fits(range.high(), gap) ? range.high() + gap <= top.low() : gap < 0) {
      return true;
    }
    if (lesser.isShiftOf(greater) && differExactly(lesser, range, greater, at)) {
      return greater.offset - lesser.offset >= gap;
    }
    Dossier dossier = depth > 0 ? find(lesser) : null;
    for (int i = 0; dossier != null && i < dossier.above.size(); i++) {
      Fact fact = dossier.above.get(i);
      if (dominators.dominates(fact.from, at) && differExactly(lesser, range, fact.lesser, at)) {
        long rest = gap + (lesser.offset - fact.lesser.offset) - fact.gap;
        if (chain(fact.greater, rest, greater, top, at, depth - 1)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether two shifts of one core differ by just the difference of their offsets. */
  private boolean differExactly(Term a, Range rangeOfA, Term b, Block at) {
    long difference = b.offset - a.offset;
    return difference >= -MAX_GAP
        && difference <= MAX_GAP
        && (fits(rangeOfA, difference) || fits(range(b, at), -difference));
  }

  private Range range(Term term, Block at) {
    Range range = structuralRange(term.form, at);
    Dossier dossier = find(term);
    for (int i = 0; dossier != null && i < dossier.bounds.size(); i++) {
      Bound bound = dossier.bounds.get(i);
      if (dominators.dominates(bound.from, at)) {
        long shift = term.offset - bound.offset;
        range = narrow(range, bound.range.plus(new Range(shift, shift)));
      }
    }
    return range;
  }

  private Range structuralRange(Scev form, Block at) {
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
    Range first = operandRange(form.operands().getFirst(), at);
    Range second = operandRange(form.operands().getLast(), at);
    if (form instanceof Scev.Recurrence recurrence) {
      return first.plus(second.times(iterationsOf(recurrence.loop())));
    }
    return form instanceof Scev.Add ? first.plus(second) : first.times(second);
  }

  private Range operandRange(Scev operand, Block at) {
    return operand instanceof Scev.Invariant ? range(operand, at) : structuralRange(operand, at);
  }

  private Range leafRange(Node node, Block at) {
    ScalarEvolution outer = evolution.outer();
    if (outer != null
        && node.op() == Op.PHI
        && !evolution.loop().contains(node.block())
        && outer.nested(node) instanceof Scev.Recurrence recurrence) {
      return structuralRange(recurrence, at);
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
