package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EscapeAnalysisTest {
  /** Takes the size of an object, and what happens between a store to it and a load. */
  private static final String LINE =
      """
      entry:
        x = incoming #2
        other = incoming #3
        object = allocate %d
        store[value fields] object, 8, x
        s = state["pc"] object, object
        %s
        field = load[value fields] object, 8
        return 1, field
      """;

  private static Sample analyzed(String text, Object... arguments) {
    return new Sample(text, arguments).afterTidied(graph -> EscapeAnalysis.run(graph, true));
  }

  @Test
  void anObjectThatStaysBecomesItsFields() {
    Sample sample = analyzed(LINE, 16, "").assertCount(0, Op.ALLOCATE).assertCount(0, Op.STORE);

    assertSame(sample.node("x"), sample.result());
  }

  @Test
  void aStateDescribesItOnceHoweverOftenItHoldsIt() {
    Sample sample = analyzed(LINE, 16, "poll @s").assertCount(0, Op.ALLOCATE);

    Node state = sample.only(Op.POLL).state();
    assertEquals(Op.VIRTUAL_OBJECT, state.input(0).op());
    assertSame(state.input(0), state.input(1));
    assertSame(sample.node("x"), state.input(0).input(0));
  }

  @Test
  void aCycleIsDescribedAsOne() {
    Sample sample = analyzed(LINE, 24, "store[value fields] object, 16, object\npoll @s");

    Node object = sample.only(Op.POLL).state().input(0);
    assertSame(object, object.input(1));
  }

  @Test
  void itEqualsNothingThatExists() {
    Sample sample = analyzed(LINE, 16, "same = equal object, other\nguard same @s");

    assertTrue(sample.assertCount(0, Op.ALLOCATE).only(Op.GUARD).input(0).isConstant(0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "store[value fields] other, 8, object #1",
        "call 0, other, 1, object @s",
        "call_routine[keep native 0x10] object @s",
        "i = load[i64 cells] other, 8\nstore[value fields] object, i, other",
        "store[u8 fields] object, 9, 0"
      })
  void itIsBuiltAndReadAfter(String escape) {
    Sample sample = analyzed(LINE, 16, escape).assertCount(1, Op.ALLOCATE);

    assertEquals(Op.LOAD, sample.result().op());
  }

  @Test
  void aLargeObjectIsLeftAlone() {
    analyzed(LINE, 4096, "").assertCount(1, Op.ALLOCATE);
  }

  @Test
  void itIsBuiltOnlyOnThePathWhereItEscapes() {
    Sample sample =
        analyzed(
            """
            entry:
              x = incoming #2
              object = allocate 16
              store[value fields] object, 8, x
              test = is_integer x
              branch test -> hot, cold
            hot:
              field = load[value fields] object, 8
              return 1, field
            cold:
              return 1, object
            """);

    assertSame(sample.block("cold"), sample.only(Op.ALLOCATE).block());
    assertSame(sample.block("cold"), sample.only(Op.STORE).block());
  }

  @Test
  void aFieldThatDiffersAtAMergeBecomesAPhi() {
    Sample sample =
        analyzed(
                """
                entry:
                  x = incoming #2
                  y = incoming #3
                  object = allocate 16
                  store[value fields] object, 8, x
                  test = is_integer x
                  branch test -> left, right
                left:
                  jump -> merge
                right:
                  store[value fields] object, 8, y
                  jump -> merge
                merge:
                  field = load[value fields] object, 8
                  return 1, field
                """)
            .assertCount(0, Op.ALLOCATE);

    assertSame(sample.node("x"), sample.result().input(0));
    assertSame(sample.node("y"), sample.result().input(1));
  }

  @Test
  void aLoopKeepsAFieldInAPhiUnlessItLetsTheObjectEscape() {
    String text =
        """
        entry:
          other = incoming #2
          object = allocate 16
          store[i64 cells] object, 8, 0
          jump -> head
        head:
          n = load[i64 cells] object, 8
          more = less n, 10
          branch more -> body, done
        body:
          next = add n, 1
          store[i64 cells] object, 8, next
          %s
          jump -> head
        done:
          result = box_integer n
          return 1, result
        """;

    analyzed(text, "").assertCount(0, Op.ALLOCATE).assertCount(1, Op.PHI);
    Sample escaping = analyzed(text, "store[value fields] other, 8, object #1");
    assertSame(escaping.block("entry"), escaping.only(Op.ALLOCATE).block());
  }

  private static Sample analyse(String rest) {
    return Sample.withArguments(
            """
              inner = allocate 24
              store[value f] inner, 16, a
              outer = allocate 24
              store[value f] outer, 16, inner
              held = state["held"] outer, inner
            """
                + rest)
        .after(graph -> EscapeAnalysis.run(graph, true))
        .afterTidied(ValueNumbering::run);
  }

  @ParameterizedTest
  @CsvSource({"x, 0", "inner, 2"})
  void anObjectThatALoopReplacesIsVirtualUnlessItHasTwoNames(String compared, int allocations) {
    Sample sample =
        analyse(
            """
              checkpoint @s
              jump -> head
            head:
              x:value = phi inner, next
              test = is_float b
              branch test -> body, done
            body:
              next = allocate 24
              store[value f] next, 16, c
              jump -> head
            done:
              y = load[value f] x, 16
              same = equal x, %s
              return 2, y, same
            """
                .formatted(compared));
    assertEquals(allocations, sample.all(Op.ALLOCATE).size());
  }

  @Test
  void theCheckpointOfAVanishedLoopStartsNoOther() {
    Sample.withArguments(
            """
              checkpoint @s
              first = allocate 24
              store[value f] first, 16, a
              checkpoint @s
              jump -> head
            head:
              x:value = phi first, c
              test = is_float b
              branch test -> body, done
            body:
              jump -> head
            done:
              return 1, x
            """)
        .after(graph -> EscapeAnalysis.run(graph, true))
        .assertCount(1, Op.ALLOCATE);
  }
}
