package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** After every pass, a generated program must go through the same states and heaps as before. */
class PassPropertyTest {
  private static final int PROGRAMS = Integer.getInteger("perigee.programs", 100);
  private static final int INPUTS = 3;
  private static final String DEOPTIMIZED = "deoptimized ";

  @AutoClose private final ModelHeap heap = new ModelHeap();

  @Test
  void everyPassKeepsStatesAndResults() {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      check(seed, Set.of());
    }
  }

  @Test
  void anyPassMayBeLeftOut() {
    for (int seed = PROGRAMS; seed < 2 * PROGRAMS; seed++) {
      Random random = new Random(seed * 7919L);
      Set<String> disabled = new HashSet<>(Pipeline.passNames());
      disabled.removeIf(_ -> random.nextInt(4) != 0);
      check(seed, disabled);
    }
  }

  private void check(int seed, Set<String> leftOut) {
    Set<String> disabled = new HashSet<>(leftOut);
    disabled.addAll(Trace.PASSES_THAT_DROP_POLLS);
    Graph graph = RandomPrograms.graph(seed, false);
    List<Trace> expected = new ArrayList<>();
    for (int input = 0; input < INPUTS; input++) {
      expected.add(World.trace(graph, heap, seed * INPUTS + input));
    }
    List<String> ran = new ArrayList<>();
    BiConsumer<String, Graph> compare =
        (pass, _) -> {
          ran.add(pass);
          for (int input = 0; input < INPUTS; input++) {
            Trace actual = World.trace(graph, heap, seed * INPUTS + input);
            if (!ran.contains("guard-merging")
                || !leftEarly(actual, expected.get(input), seed, input)) {
              actual.assertFollows(expected.get(input));
            }
          }
        };
    try {
      Pipeline.optimize(graph, new PassOptions(seed % 4 != 0, true, disabled, compare));
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("seed " + seed + " after " + ran + "\n" + Printer.print(graph), e);
    }
  }

  /**
   * A run that is bound to deoptimize may do so in any state that it passes after its last poll.
   */
  private boolean leftEarly(Trace actual, Trace expected, int seed, int input) {
    List<String> events = actual.events();
    List<String> original = expected.events();
    if (events.equals(original)
        || !events.getLast().startsWith(DEOPTIMIZED)
        || !original.getLast().startsWith(DEOPTIMIZED)
        || !events.subList(0, events.size() - 1).equals(original.subList(0, original.size() - 1))) {
      return false;
    }
    Graph stepping = RandomPrograms.graph(seed, true);
    List<String> steps = World.trace(stepping, heap, seed * INPUTS + input).events();
    return steps.contains(events.getLast().substring(DEOPTIMIZED.length()));
  }
}
