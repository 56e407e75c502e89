package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Knowledge;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.WordClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the tests that dominate a place have shown. Facts are added and taken back like a stack. */
final class Facts extends Knowledge {
  private final List<Fact> log = new ArrayList<>();
  private @Nullable Fact[] known;

  /** {@code constant} is what the node equals, if that is known. */
  private record Fact(
      Node node, int classes, Range range, @Nullable Node constant, @Nullable Fact previous) {}

  Facts(Graph graph) {
    known = new Fact[graph.nodeCount()];
  }

  int mark() {
    return log.size();
  }

  void backTo(int mark) {
    while (log.size() > mark) {
      Fact fact = log.removeLast();
      known[fact.node().id()] = fact.previous();
    }
  }

  private @Nullable Fact of(Node node) {
    return node.id() < known.length ? known[node.id()] : null;
  }

  /** The constant that a node equals here, or the node. */
  Node simplest(Node node) {
    Fact fact = of(node);
    return fact == null || fact.constant() == null ? node : fact.constant();
  }

  @Override
  protected Range narrowRange(Node node, Range range) {
    Fact fact = of(node);
    Range both = fact == null ? null : range.intersect(fact.range());
    return both == null ? range : both;
  }

  @Override
  protected int narrowClasses(Node node, int classes) {
    Fact fact = of(node);
    return fact == null || (classes & fact.classes()) == 0 ? classes : classes & fact.classes();
  }

  void assume(Graph graph, Node condition, boolean outcome) {
    if (condition.isNegation()) {
      assume(graph, condition.input(0), !outcome);
    }
    add(condition, WordClass.ANY, Range.ALL, graph.constant(outcome ? 1 : 0));
    Node subject = WordClass.subject(condition);
    if (subject != null && subject.type() == Type.VALUE) {
      int classes = classes(subject) & WordClass.giving(condition, outcome);
      // NONE passes for a reference, and a load through a constant would lose its guard.
      boolean isKnown = WordClass.isOneWord(classes) && classes != WordClass.NONE;
      Node word = isKnown ? graph.constant(WordClass.onlyWord(classes)) : null;
      add(subject, classes, Range.ALL, word);
    }
    if (condition.op() == Op.EQUAL && outcome && condition.input(1).isAnyConstant()) {
      add(condition.input(0), classes(condition.input(1)), Range.ALL, condition.input(1));
    } else if (condition.op() == Op.LESS || condition.op() == Op.BELOW) {
      assumeOrder(condition, outcome);
    }
  }

  /** Says what the edges into a merge have shown of a phi's inputs. */
  void describe(Node phi, int classes, Range range) {
    add(phi, classes, range, null);
  }

  private void assumeOrder(Node condition, boolean outcome) {
    Node smaller = condition.input(outcome ? 0 : 1);
    Node larger = condition.input(outcome ? 1 : 0);
    int gap = outcome ? 1 : 0;
    Range low = range(smaller);
    Range high = range(larger);
    if (high.high() == Long.MIN_VALUE || low.low() == Long.MAX_VALUE) {
      return;
    } else if (condition.op() == Op.LESS) {
      bound(smaller, new Range(Long.MIN_VALUE, high.high() - gap));
      bound(larger, new Range(low.low() + gap, Long.MAX_VALUE));
    } else if (high.isNonNegative() && high.high() >= gap) {
      bound(smaller, new Range(0, high.high() - gap));
    }
  }

  private void bound(Node node, Range range) {
    if (node.type() != Type.INT) {
      return;
    }
    add(node, WordClass.ANY, range, null);
    if (node.op() == Op.ADD
        && node.input(1).isConstant()
        && node.input(1).immediate() != Long.MIN_VALUE) {
      long back = -node.input(1).immediate();
      bound(node.input(0), range.plus(new Range(back, back)));
    }
  }

  private void add(Node node, int classes, Range range, @Nullable Node constant) {
    if (node.isAnyConstant()) {
      return;
    } else if (node.id() >= known.length) {
      known = Arrays.copyOf(known, node.id() * 2 + 1);
    }
    Fact old = known[node.id()];
    Fact fact = new Fact(node, classes, range, constant, null);
    if (old != null) {
      Range both = range.intersect(old.range());
      Node equal = constant == null ? old.constant() : constant;
      fact = new Fact(node, classes & old.classes(), both == null ? range : both, equal, old);
    }
    known[node.id()] = fact;
    log.add(fact);
  }
}
