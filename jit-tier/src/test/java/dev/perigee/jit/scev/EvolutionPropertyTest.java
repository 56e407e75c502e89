package dev.perigee.jit.scev;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.Verifier;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Holds forms, ranges, proofs and trip counts to what the loops really do. */
class EvolutionPropertyTest {
  private static final int PROGRAMS = Integer.getInteger("perigee.programs", 150);

  /** A trip count as it was built in the preheader. */
  private record Prediction(TripCount count, Loop loop, Node passes, Node holds) {}

  @AutoClose private final ModelHeap heap = new ModelHeap();
  private final Map<Node, Long> values = new HashMap<>();
  private final Map<Block, Long> iterations = new HashMap<>();
  private final Map<Node, Prediction> predictions = new HashMap<>();
  private int recurrences;
  private int exits;
  private int proofs;

  @Test
  void analysisAgreesWithRuns() {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      try {
        check(seed);
      } catch (AssertionError e) {
        throw new AssertionError("seed " + seed + "\n" + RandomLoops.text(seed), e);
      }
    }
    assertTrue(recurrences > 1000 && exits > 100 && proofs > 100, "too little was checked");
  }

  private void check(int seed) {
    Graph graph = RandomLoops.graph(seed);
    Dominators dominators = new Dominators(graph);
    Loops loops = new Loops(graph, dominators);
    Evolutions evolutions = new Evolutions(dominators);
    predictions.clear();
    loops.all().forEach(loop -> predict(graph, evolutions.of(loop)));
    Verifier.verify(graph);
    for (int input = 0; input < 8; input++) {
      IrInterpreter interpreter =
          new IrInterpreter(heap)
              .observeValues(
                  (node, value) -> {
                    values.put(node, value);
                    observe(node, loops, evolutions);
                  });
      RandomLoops.run(graph, heap, interpreter, seed * 8L + input);
    }
  }

  private void predict(Graph graph, ScalarEvolution evolution) {
    Builder at = new Builder(graph);
    at.setBlock(evolution.preheader());
    Node jump = at.block().nodes().removeLast();
    for (TripCount count : evolution.tripCounts()) {
      Node holds = count.cannotWrap() ? graph.constant(1) : count.noWrapTest(at);
      Node passes = Materializer.emit(at, count.passes(at));
      predictions.put(count.stay().node(), new Prediction(count, evolution.loop(), passes, holds));
    }
    at.block().add(jump);
  }

  private void observe(Node node, Loops loops, Evolutions evolutions) {
    Block block = node.block();
    if (node.op() == Op.CHECKPOINT) {
      iterations.put(block.successors().getFirst(), -1L);
    } else if (loops.headedBy(block) != null && node == block.phis().getFirst()) {
      iterations.merge(block, 1L, Long::sum);
    }
    Loop loop = loops.loopOf(block);
    if (loop == null || node.type() != Type.INT) {
      return;
    }
    ScalarEvolution evolution = evolutions.of(loop);
    long actual = valueOf(node);
    Scev form = evolution.of(node);
    recurrences += form instanceof Scev.Recurrence ? 1 : 0;
    assertEquals(actual, evaluate(form), () -> node + " is not " + form);
    assertEquals(actual, evaluate(evolution.nested(node)), () -> node + " is not as nested");
    Range range = evolution.facts().range(form, block);
    assertTrue(new Range(actual, actual).isWithin(range), () -> node + " is not in " + range);
    Comparison opposite = Comparison.of(node, actual == 0);
    if (opposite != null) {
      assertTrue(!evolution.facts().proves(opposite, block), () -> node + " is proven wrongly");
      proofs += evolution.facts().proves(new Comparison(node, actual == 1), block) ? 1 : 0;
    }
    Prediction prediction = predictions.get(node);
    if (prediction != null && valueOf(prediction.holds()) == 1) {
      boolean stays = prediction.count().stay().answer() == (actual == 1);
      long passes = valueOf(prediction.passes());
      assertEquals(stays, iterations.get(loop.header()) != passes, () -> "count of " + node);
      assertTrue(Long.compareUnsigned(passes, prediction.count().mostPasses()) <= 0);
      assertTrue(passes != 0 || !prediction.count().passesAtLeastOnce());
      exits += stays ? 0 : 1;
    }
  }

  private long valueOf(Node node) {
    return node.isConstant() ? node.immediate() : values.get(node);
  }

  private long evaluate(Scev form) {
    return switch (form) {
      case Scev.Constant(long value) -> value;
      case Scev.Invariant(Node node) -> valueOf(node);
      case Scev.ZeroExtend(Scev value, int bits) -> evaluate(value) << -bits >>> -bits;
      case Scev.SignExtend(Scev value, int bits) -> evaluate(value) << -bits >> -bits;
      case Scev.Add(Scev left, Scev right) -> evaluate(left) + evaluate(right);
      case Scev.Multiply(Scev left, Scev right) -> evaluate(left) * evaluate(right);
      case Scev.Shift(Scev value, Scev count) -> evaluate(value) << evaluate(count);
      case Scev.Recurrence(Loop loop, Scev start, Scev step) ->
          evaluate(start) + iterations.get(loop.header()) * evaluate(step);
    };
  }
}
