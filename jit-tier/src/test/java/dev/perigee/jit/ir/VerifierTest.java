package dev.perigee.jit.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {
  private static void assertRejected(Graph graph, String complaint) {
    String message =
        assertThrows(IllegalStateException.class, () -> Verifier.verify(graph)).getMessage();
    assertTrue(message.contains(complaint), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:/x = add 1, 2                                                   | terminator
          a:/jump                                                           | successors
          a:/return 0/b:/return 0                                           | unreachable
          a:/jump -> b/b:/x = phi 1, 2/return 0                             | each edge
          a:/x = add 1, 2.0/return 0                                        | wrong inputs
          a:/x:float = add 1, 2/return 0                                    | wrong type
          a:/v = incoming/jump -> b/b:/x = phi v/return 0                   | wrong inputs
          a:/x = add y, 1/y = add 1, 1/return 0                             | does not dominate
          a:/branch 1 -> b, c/b:/x = add 1, 1/jump -> c/c:/return x         | does not dominate
          a:/o = state x/s = state @o/poll @s/x = add 1, 1/return 0         | does not dominate
          a:/o = virtual_object[8 0:i64] x/s = state o/poll @s/x = or 1, 1/return 0 | not dominate
          a:/~x = box_integer 1/return 1, x                                 | in no block
          a:/poll/return 0                                                  | state
          a:/x = add 1, 1/v = incoming/return 0                             | may not stand
          helper h/a:/s = state/poll @s/return                              | may not stand
          a:/branch 1 -> b, c/b:/jump -> c/c:/jump -> b                     | irreducible
          """)
  void faultsAreFound(String lines, String complaint) {
    assertRejected(IrParser.parse(lines.replace('/', '\n')), complaint);
  }

  @Test
  void anEdgeMustBeKnownAtBothEnds() {
    Graph graph = IrParser.parse("a:\njump -> b\nb:\nreturn 0");
    graph.blocks().getLast().predecessors().clear();
    assertRejected(graph, "disagree");
  }

  @Test
  void thePipelineNamesThePassAfterWhichTheGraphIsBroken() {
    Graph graph = IrParser.parse("a:\nn = incoming #1\nx = add n, 1\nreturn x");
    List<String> finished = new ArrayList<>();
    BiConsumer<String, Graph> breakGraph =
        (pass, _) -> {
          finished.add(pass);
          Node sum = graph.entry().nodes().getLast().input(0);
          sum.setInput(1, graph.entry().nodes().getLast());
        };
    PassOptions options = new PassOptions(false, true, Set.of(), breakGraph);
    String message =
        assertThrows(IllegalStateException.class, () -> Pipeline.optimize(graph, options))
            .getMessage();
    assertTrue(message.startsWith("after "), message);
    assertEquals(1, finished.size(), finished::toString);
  }
}
