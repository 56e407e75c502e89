package dev.perigee.jit.loops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import dev.perigee.jit.scev.RandomLoops;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Optimized loops must pass through the same states and heaps, while every poll moves all. */
class LoopPropertyTest {
  private static final int PROGRAMS = Integer.getInteger("perigee.programs", 150);

  /** A failed speculation ends the trace with the state of the poll that would have come next. */
  private record Trace(List<String> events, boolean gaveUp) {}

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
        Pipeline.optimize(graph, new PassOptions(seed % 4 != 0, true, Set.of(), null));
        compare(RandomLoops.graph(seed), graph, seed);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + "\n" + Printer.print(graph), e);
      }
    }
  }

  private void compare(Graph original, Graph optimized, int seed) {
    for (int input = 0; input < 6; input++) {
      List<String> expected = trace(original, seed * 8L + input).events();
      Trace actual = trace(optimized, seed * 8L + input);
      int length = Math.min(expected.size(), actual.events().size());
      assertEquals(actual.gaveUp() ? expected.subList(0, length) : expected, actual.events());
    }
  }

  private Trace trace(Graph graph, long seed) {
    List<String> events = new ArrayList<>();
    IrInterpreter interpreter =
        new IrInterpreter(heap).moving().observeSafepoints(frames -> events.add(describe(frames)));
    Outcome outcome = RandomLoops.run(graph, heap, interpreter, seed);
    if (outcome instanceof Outcome.Deoptimized(Reason reason, List<Outcome.Frame> frames)
        && reason.action() == Reason.Action.STOP_SPECULATING) {
      events.add(describe(frames));
      return new Trace(events, true);
    }
    events.add(outcome == null ? "cut short" : outcome.describe(heap) + heap.describeRoots());
    return new Trace(events, false);
  }

  private String describe(List<Outcome.Frame> frames) {
    return Outcome.Frame.describe(frames, heap) + heap.describeRoots();
  }
}
