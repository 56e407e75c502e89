package dev.perigee.jit.loops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Trace;
import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import dev.perigee.jit.scev.RandomLoops;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Optimized loops must pass through the same states and heaps, while every poll moves all. */
class LoopPropertyTest {
  private static final int PROGRAMS = Integer.getInteger("perigee.programs", 150);

  @AutoClose private final ModelHeap heap = new ModelHeap();

  @Test
  void passesKeepEveryStateAndResult() {
    Set<String> remarks = new HashSet<>();
    for (int seed = 0; seed < PROGRAMS; seed++) {
      Optimized optimized = new Optimized(RandomLoops.text(seed));
      try {
        compare(RandomLoops.graph(seed), optimized.all(seed % 4 != 0).graph, seed);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + "\n" + RandomLoops.text(seed) + optimized, e);
      }
      remarks.addAll(optimized.remarks);
    }
    List<String> expected =
        List.of(
            "move out of the loop",
            "prove a check",
            "take a bounds check out of the loop",
            "index with a pointer",
            "remove the counter",
            "merge with another counter");
    assertTrue(remarks.containsAll(expected), remarks::toString);
  }

  @Test
  void theWholePipelineKeepsThemToo() {
    for (int seed = PROGRAMS; seed < 2 * PROGRAMS; seed++) {
      Graph graph = RandomLoops.graph(seed);
      try {
        Pipeline.optimize(
            graph, new PassOptions(seed % 4 != 0, true, Trace.PASSES_THAT_DROP_POLLS, null));
        compare(RandomLoops.graph(seed), graph, seed);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + "\n" + Printer.print(graph), e);
      }
    }
  }

  @Test
  void loopsWithFewerPollsEndAlike() {
    Set<String> remarks = new HashSet<>();
    for (int seed = 0; seed < PROGRAMS; seed++) {
      // Loops are copied before escape analysis, when no state has a virtual object yet.
      boolean copies = seed % 3 != 0;
      String text = RandomLoops.text(seed).replace("*10", "*1000");
      text = copies ? text.replaceAll("virtual_object.*", "box_integer 0") : text;
      Set<String> disabled = copies ? Set.of() : Set.of("loop-splitting", "unswitching");
      Optimized optimized = new Optimized(text);
      Graph graph = optimized.graph;
      Pipeline.optimize(graph, new PassOptions(seed % 4 != 0, true, disabled, null, optimized));
      remarks.addAll(optimized.remarks);
      for (long input = seed * 8L; input < seed * 8L + 4; input++) {
        String expected = trace(IrParser.parse(text), input).events().getLast();
        Trace actual = expected.equals("cut short") ? null : trace(graph, input);
        if (actual != null && !actual.gaveUp()) {
          assertEquals(expected, actual.events().getLast(), "seed " + seed);
        }
      }
    }
    List<String> expected =
        List.of(
            "unroll",
            "take a rare path out of the loop",
            "make a copy of the loop for each outcome of a test");
    assertTrue(remarks.containsAll(expected), remarks::toString);
  }

  private void compare(Graph original, Graph optimized, int seed) {
    for (int input = 0; input < 6; input++) {
      trace(optimized, seed * 8L + input).assertFollows(trace(original, seed * 8L + input));
    }
  }

  private Trace trace(Graph graph, long seed) {
    return Trace.of(heap, interpreter -> RandomLoops.run(graph, heap, interpreter, seed));
  }
}
