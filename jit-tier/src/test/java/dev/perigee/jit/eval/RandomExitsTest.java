package dev.perigee.jit.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import dev.perigee.jit.x86.Runner;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A wrong state is well-formed and does no harm until a guard fails, which here none would. */
class RandomExitsTest {
  private static final int STEPS = 30;
  private static final int PERIOD = 10;
  private static final long ADDEND = Word.ofSmallInteger(3);

  @AutoClose private final Runner runner = new Runner(false);

  private static final class Add extends ToyFunction.Step {
    @Override
    long apply(long vm, long a, long b) {
      return a + b;
    }
  }

  @Test
  void aWrongStateShowsOnlyWithRandomExits() {
    assertEquals(0, wrongRuns(graph(PERIOD)));
    assertEquals(0, wrongRuns(withWrongStates(graph(0))));
    assertTrue(wrongRuns(withWrongStates(graph(PERIOD))) > 0);
  }

  private Graph graph(int period) {
    InstructionNode[] body = new InstructionNode[STEPS];
    Arrays.setAll(body, _ -> new Add());
    ToyFunction function = new ToyFunction(Vm.SLOTS, body);
    return PartialEvaluator.evaluate(
            function, 0, _ -> null, runner.backend, period, Set.of(), InliningLog.NONE)
        .graph();
  }

  private static Graph withWrongStates(Graph graph) {
    for (Block block : graph.blocks()) {
      for (Node node : block.nodes()) {
        if (node.op() == Op.GUARD) {
          node.state().setInput(ToyFunction.B, node.state().input(ToyFunction.A));
        }
      }
    }
    return graph;
  }

  /** How many of some runs end with a wrong sum, or leave a frame that has lost the addend. */
  private int wrongRuns(Graph graph) {
    Pipeline.optimize(graph, new PassOptions(false, true, Set.of(), null));
    MachineCode code = runner.compile(graph);
    int wrong = 0;
    for (int run = 0; run < 50; run++) {
      Outcome outcome = runner.run(code, Word.ofSmallInteger(100), ADDEND);
      boolean isRight =
          outcome instanceof Outcome.Deoptimized exit
              ? exit.frames().getFirst().values().get(ToyFunction.B) == ADDEND
              : Evaluated.resultOf(outcome) == 100 + STEPS * Word.asInteger(ADDEND);
      wrong += isRight ? 0 : 1;
    }
    return wrong;
  }
}
