package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import org.junit.jupiter.api.Test;

class ControlFlowTest {
  /** Takes what the cold side does before it deoptimizes, and the value in its state. */
  private static final String EXIT =
      """
      entry:
        x = incoming #2
        test = is_integer x
        branch test -> hot, cold
      hot:
        return 1, x
      cold:
        %s
        s = state["pc"] %s
        deoptimize["no integer" keep] @s
      """;

  @Test
  void aBranchToADeoptimizationBecomesAGuard() {
    Sample sample = new Sample(EXIT, "unused = is_float x", "x").after(ControlFlow::run);

    Node guard = sample.only(Op.GUARD);
    assertEquals(1, sample.blockCount());
    assertSame(sample.node("test"), guard.input(0));
    assertEquals(1, guard.immediate());
    assertSame(sample.node("s"), guard.state());
    assertEquals(new Reason("no integer", Reason.Action.KEEP), guard.payload());
  }

  @Test
  void aGuardForTheOtherSideExpectsZero() {
    Sample sample = new Sample(EXIT.replace("hot, cold", "cold, hot"), "", "x");

    assertEquals(0, sample.after(ControlFlow::run).only(Op.GUARD).immediate());
  }

  @Test
  void anEffectBeforeTheDeoptimizationKeepsTheBranch() {
    new Sample(EXIT, "store[i64 cells] x, 8, 1", "x")
        .after(ControlFlow::run)
        .assertCount(0, Op.GUARD)
        .assertCount(1, Op.STORE);
  }

  @Test
  void aStateThatNeedsTheColdBlockKeepsTheBranch() {
    new Sample(EXIT, "y = load[value cells] x, 8", "y")
        .after(ControlFlow::run)
        .assertCount(0, Op.GUARD)
        .assertCount(1, Op.BRANCH);
  }

  @Test
  void aConstantBranchLeavesOneLineOfCode() {
    Sample sample =
        new Sample(
                """
                helper f
                entry:
                  branch 0 -> left, right
                left:
                  jump -> join
                right:
                  jump -> join
                join:
                  x = phi 10, 20
                  return x
                """)
            .after(ControlFlow::run);

    assertEquals(1, sample.blockCount());
    assertTrue(sample.result().isConstant(20));
  }

  @Test
  void aLoopPhiGoesOnlyIfTheLoopLeavesItAlone() {
    Sample sample =
        new Sample(
                """
                helper f
                entry:
                  p = parameter
                  jump -> head
                head:
                  same = phi p, same
                  i = phi 0, next
                  next = add i, 1
                  more = less next, same
                  branch more -> latch, done
                latch:
                  jump -> head
                done:
                  return same
                """)
            .after(ControlFlow::run);

    assertSame(sample.node("i"), sample.only(Op.PHI));
    assertSame(sample.node("p"), sample.result());
  }

  private static Sample branchTo(String left, String right) {
    return Sample.withArguments(
            """
              other = state["other"] b
              test = is_float a
              negated = xor test, 1
              branch negated -> left, right
            left:
              %s
            right:
              %s
            """
                .formatted(left, right))
        .after(ControlFlow::run);
  }

  @Test
  void twoDeoptimizationsAreOneOnlyInTheSameState() {
    assertEquals(0, branchTo("deoptimize @s", "deoptimize @s").all(Op.GUARD).size());
    assertEquals(1, branchTo("deoptimize @s", "deoptimize @other").all(Op.GUARD).size());
  }
}
