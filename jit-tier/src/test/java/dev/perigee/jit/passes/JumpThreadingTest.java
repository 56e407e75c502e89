package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.jit.ir.Op;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JumpThreadingTest {
  /** Takes the two values that are merged and tested, and what else the merge does. */
  private static final String MERGE =
      """
      entry:
        x = incoming #2
        y = incoming #3
        s = state["pc"] x
        first = is_integer x
        other = is_float y
        third = is_integer y
        branch first -> left, right
      left:
        store[i64 cells] y, 8, 1
        jump -> merge
      right:
        store[i64 cells] y, 8, 2
        jump -> merge
      merge:
        flag = phi %s, %s
        z:value = phi x, y
        %s
        branch flag -> yes, no
      yes:
        return 1, z
      no:
        return 0
      """;

  private static Sample threaded(Object... arguments) {
    return new Sample(MERGE, arguments).afterTidied(JumpThreading::run);
  }

  @Test
  void aPhiOfConstantsNeedsNoSecondBranch() {
    Sample sample = threaded(1, 0, "").assertCount(1, Op.BRANCH).assertCount(0, Op.PHI);

    assertSame(sample.node("x"), sample.block("left").terminator().input(1));
  }

  @Test
  void theBranchThatLedToAnEdgeDecidesToo() {
    threaded("first", "first", "").assertCount(1, Op.BRANCH);
  }

  @Test
  void eachCopyHasTheMergesEffects() {
    threaded(1, 0, "store[value fields] y, 16, z").assertCount(4, Op.STORE);
  }

  @Test
  void anUndecidedEdgeKeepsTheBranchAndMeetsTheOtherInAPhi() {
    Sample sample = threaded(1, "other", "").assertCount(2, Op.BRANCH);

    assertEquals(
        Set.of(sample.node("x"), sample.node("y")),
        Set.of(sample.only(Op.PHI).input(0), sample.only(Op.PHI).input(1)));
  }

  @Test
  void nothingIsCopiedIfNoEdgeDecides() {
    new Sample(MERGE, "other", "third", "").after(graph -> assertFalse(JumpThreading.run(graph)));
  }

  @Test
  void aSafepointIsNeverCopied() {
    threaded(1, 0, "poll @s").assertCount(1, Op.POLL).assertCount(2, Op.BRANCH);
  }

  @Test
  void aLoopKeepsItsOneEntry() {
    new Sample(
            """
            helper f
            entry:
              n = parameter
              jump -> head
            head:
              i = phi 0, next
              more = less i, 10
              branch more -> body, done
            body:
              next = add i, n
              jump -> head
            done:
              return i
            """)
        .after(graph -> assertFalse(JumpThreading.run(graph)));
  }
}
