package dev.perigee.jit.scev;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Knowledge;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The closed forms of integers as one loop sees them, found on demand and cached.
 *
 * <pre>
 * i = phi 1, next        {1, +, 1}
 * offset = i * 8 + 16    {24, +, 8}
 * next = i + 1           {2, +, 1}
 * </pre>
 *
 * <p>A phi of the header is solved symbolically. Its back-edge value is analysed with the header's
 * phis left as symbols, here {@code i + 1}; if taking the phi away leaves an invariant, that is the
 * step. Phis of other loops stay symbols, so what is invariant can be computed in the preheader.
 */
public final class ScalarEvolution {
  /** Past these limits a node is taken as given, which keeps the analysis linear. */
  private static final int MAX_DEPTH = 24;

  private static final int MAX_SIZE = 40;

  private final Loop loop;
  private final @Nullable ScalarEvolution outer;
  private final Block preheader;
  private final int entryEdge;
  private final Map<Node, Scev> forms = new HashMap<>();
  private final Map<Node, Scev> symbolicForms = new HashMap<>();
  private final Facts facts;
  private final List<TripCount> tripCounts = new ArrayList<>();
  private boolean keptExtension;

  ScalarEvolution(Loop loop, @Nullable ScalarEvolution outer, Dominators dominators) {
    this.loop = loop;
    this.outer = outer;
    preheader = Objects.requireNonNull(loop.preheader());
    entryEdge = loop.header().predecessors().indexOf(preheader);
    facts = new Facts(this, dominators);
    facts.learnEntryConditions();
    for (Loop.Exit exit : loop.exits()) {
      if (dominators.dominates(exit.from(), loop.latches().getFirst()) && isDirect(exit.from())) {
        TripCount count = TripCount.find(this, exit.from());
        if (count != null) {
          tripCounts.add(count);
        }
      }
    }
    facts.learnCounters();
    if (keptExtension) {
      // The trip counts may show that an extension changes nothing.
      forms.clear();
    }
  }

  public Loop loop() {
    return loop;
  }

  public Facts facts() {
    return facts;
  }

  /** One for each exit test that runs on every iteration and compares a counter with a limit. */
  public List<TripCount> tripCounts() {
    return tripCounts;
  }

  /** At worst the node itself, taken as given. */
  public Scev of(Node node) {
    return analyze(node, forms, 0);
  }

  /** As {@link #of}, with the phis of the enclosing loops as their recurrences. */
  public Scev nested(Node node) {
    return nest(of(node));
  }

  Block preheader() {
    return preheader;
  }

  @Nullable ScalarEvolution outer() {
    return outer;
  }

  private boolean isDirect(Block block) {
    for (Loop child : loop.children()) {
      if (child.contains(block)) {
        return false;
      }
    }
    return true;
  }

  private Scev nest(Scev form) {
    if (outer == null || form instanceof Scev.Constant) {
      return form;
    }
    if (form instanceof Scev.Invariant leaf) {
      return leaf.isInvariantIn(loop) ? outer.nested(leaf.node()) : leaf;
    }
    Scev first = nest(form.operands().getFirst());
    if (form instanceof Scev.SignExtend extension) {
      return Algebra.extend(first, extension.bits(), true);
    }
    if (form instanceof Scev.ZeroExtend extension) {
      return Algebra.extend(first, extension.bits(), false);
    }
    Scev second = nest(form.operands().getLast());
    if (form instanceof Scev.Recurrence) {
      return Algebra.recurrence(loop, first, second);
    }
    if (form instanceof Scev.Shift) {
      return Algebra.shift(first, second);
    }
    return form instanceof Scev.Add ? Algebra.add(first, second) : Algebra.multiply(first, second);
  }

  private Scev analyze(Node node, Map<Node, Scev> cache, int depth) {
    Scev form = cache.get(node);
    if (form != null) {
      return form;
    }
    form = Algebra.leaf(node);
    if (depth < MAX_DEPTH && isArithmetic(node)) {
      // A cycle that comes back to the node finds it as a symbol.
      cache.put(node, form);
      Scev expanded = expand(node, cache, depth + 1);
      if (expanded != null && Algebra.size(expanded) <= MAX_SIZE) {
        form = expanded;
        cache.put(node, form);
      }
    }
    return form;
  }

  /** The bits of a reference change when it moves, so nothing is derived from them. */
  private boolean isArithmetic(Node node) {
    boolean known =
        switch (node.op()) {
          case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT, SIGN_EXTEND, ZERO_EXTEND -> true;
          case PHI -> loop.contains(node.block());
          default -> false;
        };
    for (int i = 0; known && i < node.inputCount(); i++) {
      known = node.input(i).type() == Type.INT;
    }
    return known && node.type() == Type.INT;
  }

  private @Nullable Scev expand(Node node, Map<Node, Scev> cache, int depth) {
    if (node.op() == Op.PHI) {
      if (node.block() != loop.header()) {
        return merge(node, cache, depth);
      }
      return cache == symbolicForms ? null : solve(node, depth);
    }
    Scev first = analyze(node.input(0), cache, depth);
    if (node.inputCount() == 1) {
      return extend(first, node);
    }
    Scev second = analyze(node.input(1), cache, depth);
    return switch (node.op()) {
      case ADD -> Algebra.add(first, second);
      case SUBTRACT -> Algebra.subtract(first, second);
      case MULTIPLY -> Algebra.multiply(first, second);
      default -> Algebra.shift(first, second);
    };
  }

  /** A join has a form if all its inputs have the same one, as when each arm adds the step. */
  private @Nullable Scev merge(Node phi, Map<Node, Scev> cache, int depth) {
    Scev form = analyze(phi.input(0), cache, depth);
    for (int i = 1; i < phi.inputCount(); i++) {
      if (!Algebra.same(form, analyze(phi.input(i), cache, depth))) {
        return null;
      }
    }
    return form;
  }

  private @Nullable Scev solve(Node phi, int depth) {
    Node initial = phi.input(entryEdge);
    Node next = phi.input(1 - entryEdge);
    Scev start = analyze(initial, forms, depth);
    boolean narrow = next.op() == Op.SIGN_EXTEND || next.op() == Op.ZERO_EXTEND;
    Scev unextended = analyze(narrow ? next.input(0) : next, symbolicForms, depth);
    Scev step = Algebra.subtract(unextended, Algebra.leaf(phi));
    if (step.isInvariantIn(loop)) {
      Scev recurrence = Algebra.recurrence(loop, start, step);
      if (!narrow) {
        return recurrence;
      }
      // The low bits evolve as if nothing were cut off.
      return new Knowledge().range(initial).isWithin(rangeOf(next))
          ? extend(recurrence, next)
          : null;
    }
    // A copy of another counter, which lags one iteration behind it.
    if (analyze(next, forms, depth) instanceof Scev.Recurrence ahead
        && Algebra.same(ahead.start(), Algebra.add(start, ahead.step()))) {
      return Algebra.recurrence(loop, start, ahead.step());
    }
    return null;
  }

  private Scev extend(Scev value, Node extension) {
    if (facts.range(value, preheader).isWithin(rangeOf(extension))) {
      return value;
    }
    keptExtension = true;
    return Algebra.extend(value, (int) extension.immediate(), extension.op() == Op.SIGN_EXTEND);
  }

  private static Range rangeOf(Node extension) {
    int bits = (int) extension.immediate();
    return extension.op() == Op.SIGN_EXTEND ? Range.signed(bits) : Range.unsigned(bits);
  }
}
