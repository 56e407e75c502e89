package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectsTest {
  /** Takes the left side's frequency and its work, the phi's type, and the right side's value. */
  private static final String DIAMOND =
      """
      helper f
      entry:
        a = parameter
        b = parameter #1
        test = less a, b
        branch test -> left, right
      left *%s:
        x = %s
        jump -> merge
      right *0.5:
        jump -> merge
      merge:
        result:%s = phi x, %s
        return result
      """;

  private static Sample converted(Object... arguments) {
    return new Sample(DIAMOND, arguments).afterTidied(Selects::run);
  }

  @Test
  void anEvenAndCheapDiamondBecomesASelect() {
    Sample sample = converted("0.5", "add a, 1", "int", "b").assertCount(0, Op.BRANCH);

    Node select = sample.result();
    assertEquals(Op.SELECT, select.op());
    assertEquals(
        List.of(sample.node("test"), sample.node("x"), sample.node("b")),
        List.of(select.input(0), select.input(1), select.input(2)));
  }

  @Test
  void aPredictableBranchStays() {
    converted("0.01", "add a, 1", "int", "b").assertCount(1, Op.BRANCH);
  }

  @ParameterizedTest
  @ValueSource(strings = {"divide a, b", "load[i64 raw] a, 8", "add a, 1\nstore[i64 raw] a, 8, x"})
  void whatIsSafeOnlyBehindTheTestStaysThere(String work) {
    converted("0.5", work, "int", "b").assertCount(1, Op.BRANCH).assertCount(0, Op.SELECT);
  }

  @Test
  void aLongSideStays() {
    String work = "add a, 1\np = xor x, b\nq = and p, a\nr = or q, b";

    converted("0.5", work, "int", "b").assertCount(1, Op.BRANCH);
  }

  @Test
  void floatsAreNotSelected() {
    String text = DIAMOND.replace("phi x,", "phi 1.5,");

    new Sample(text, "0.5", "add a, 1", "float", "2.5")
        .afterTidied(Selects::run)
        .assertCount(1, Op.BRANCH);
  }
}
