package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import org.junit.jupiter.api.Test;

class BoxSinkingTest {
  /** Takes the frequency of the block that stores a box, and what the other block does. */
  private static final String USES =
      """
      entry:
        table = incoming #2
        n = load[i64 cells] table, 8
        box = box_integer n
        s = state["pc"] box
        poll @s
        test = less n, 0
        branch test -> rare, usual
      rare *%s:
        store[value fields] table, 16, box #1
        return 0
      usual *0.99:
        %s
      """;

  private static Sample sunk(Object... arguments) {
    return new Sample(USES, arguments).after(BoxSinking::run).after(DeadCode::run);
  }

  @Test
  void aBoxMovesToItsRareUseAndStatesKeepTheOriginal() {
    Sample sample = sunk("0.01", "return 0");

    Node stored = sample.only(Op.STORE).input(2);
    assertSame(sample.block("rare"), stored.block());
    assertSame(sample.node("n"), stored.input(0));
    assertSame(sample.node("box"), sample.only(Op.POLL).state().input(0));
  }

  @Test
  void aBoxStaysIfItsUsesTogetherRunMoreOften() {
    sunk("0.5", "return 1, box").assertCount(1, Op.BOX_INTEGER);
    sunk("8.0", "return 0").assertCount(1, Op.BOX_INTEGER);
  }

  @Test
  void aPhiGetsItsBoxOnTheEdge() {
    Sample sample =
        new Sample(
                """
                entry:
                  x = incoming #2
                  f = load[f64 cells] x, 8
                  box = box_float f
                  test = float_less f, 0.0
                  branch test -> rare, usual
                rare *0.1:
                  jump -> merge
                usual *0.9:
                  jump -> merge
                merge:
                  result:value = phi box, x
                  return 1, result
                """)
            .after(BoxSinking::run)
            .after(DeadCode::run);

    assertSame(sample.block("rare"), sample.only(Op.BOX_FLOAT).block());
  }
}
