package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Comparison;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.Scev;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Puts a vector loop, as a {@link FrontLoop}, before each loop that has a {@link VectorPlan}. What
 * the plan could not prove is checked first, and if a check fails the scalar loop does everything.
 */
public final class Vectorization extends FrontLoop {
  private static final String WHAT = "vectorize";

  private final VectorPlan plan;
  private final int lanes;

  /** The uniform nodes of the body, computed before the loop. */
  private final Copier uniforms;

  private Vectorization(Graph graph, VectorPlan plan) {
    super(graph, plan.evolution, graph.vectorUnit().lanes());
    this.plan = plan;
    lanes = graph.vectorUnit().lanes();
    uniforms = new Copier(at);
  }

  /** Expects no dead code, and leaves some. */
  public static void run(Graph graph, Remarks remarks) {
    int lanes = graph.vectorUnit().lanes();
    if (lanes == 1 || graph.helper() != null) {
      return;
    }
    LoopForest forest = LoopForest.of(graph);
    List<Vectorization> chosen = new ArrayList<>();
    for (Loop loop : forest.loops().all()) {
      String objection =
          loop.children().isEmpty() ? objection(forest, loop, lanes) : "the loop holds another";
      if (objection == null) {
        VectorPlan plan = new VectorPlan(forest, loop);
        objection = plan.make();
        if (objection == null) {
          new LoopRemarks(remarks, loop).applied(WHAT);
          chosen.add(new Vectorization(graph, plan));
          continue;
        }
      }
      new LoopRemarks(remarks, loop).declined(WHAT, objection);
    }
    for (Vectorization vectorization : chosen) {
      vectorization.insert();
    }
  }

  /** Keeps the order of the body, so each load stays behind the guards that protect it. */
  @Override
  void check(Node total) {
    for (Node node : plan.body) {
      if (plan.isUniform(node)) {
        uniforms.copy(node);
      } else if (node.op() == Op.GUARD && plan.isUniform(node.input(0))) {
        require(uniforms.get(node.input(0)), node.immediate() == 1);
      } else if (node.op() == Op.GUARD) {
        checkBounds(Objects.requireNonNull(Comparison.of(node)), total);
      }
    }
    Set<List<Node>> apart = new HashSet<>();
    for (int i = 0; i < plan.accesses.size(); i++) {
      for (ElementAccess later : plan.accesses.subList(i + 1, plan.accesses.size())) {
        checkAliases(plan.accesses.get(i), later, apart);
      }
    }
  }

  @Override
  void strip(Node[] values, Node done, Node size) {
    new VectorStrip(this, plan, uniforms, done).build(values, size);
  }

  /** The count and the step are too small for the indices between the two ends to wrap. */
  private void checkBounds(Comparison test, Node total) {
    Scev.Recurrence index = Objects.requireNonNull(plan.linearForm(test.lesser()));
    Node length = uniforms.get(test.greater());
    for (Scev iteration : List.of(Algebra.ZERO, Algebra.add(Algebra.leaf(total), -1))) {
      Node end = valueAt(index, iteration);
      require(
          test.answer() ? at.pure(Op.BELOW, end, length) : at.pure(Op.BELOW, length, end),
          test.answer());
    }
  }

  /** Adds to {@code apart} the pairs of bases that are known to differ from here on. */
  private void checkAliases(ElementAccess first, ElementAccess later, Set<List<Node>> apart) {
    ElementAccess.Separation separation = first.separationFrom(later, lanes);
    Node a = uniforms.get(first.base());
    Node b = uniforms.get(later.base());
    if (separation == ElementAccess.Separation.ALWAYS || apart.contains(List.of(a, b))) {
      return;
    }
    Node clash = at.pure(Op.EQUAL, a, b);
    if (separation == ElementAccess.Separation.OBJECTS) {
      apart.add(List.of(a, b));
      apart.add(List.of(b, a));
    } else {
      Scev window = new Scev.Constant(first.window(lanes));
      clash = at.pure(Op.AND, clash, Materializer.binary(at, Op.BELOW, first.lead(later), window));
    }
    require(clash, false);
  }
}
