package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.jit.ir.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueNumberingTest {
  /** Takes what lies between a store and a load of the same field. */
  private static final String RELOAD =
      """
      entry:
        a = incoming #2
        b = incoming #3
        x = incoming #4
        s = state["pc"] a, b
        store[value fields/1] a, 16, x #1
        %s
        again = load[value fields/1] a, 16
        return 1, again
      """;

  private static Sample numbered(String text, Object... arguments) {
    return new Sample(text, arguments).afterTidied(ValueNumbering::run);
  }

  @Test
  void equalOperationsAreSharedInEitherOrderIfTheyCommute() {
    numbered(
            """
            helper f
            entry:
              a = parameter
              b = parameter #1
              p = multiply a, b
              q = multiply b, a
              d = subtract a, b
              e = subtract b, a
              store[i64 raw] a, 0, p
              store[i64 raw] a, 8, q
              store[i64 raw] a, 16, d
              return e
            """)
        .assertCount(1, Op.MULTIPLY)
        .assertCount(2, Op.SUBTRACT);
  }

  @Test
  void theSidesOfABranchShareNothing() {
    numbered(
            """
            helper f
            entry:
              a = parameter
              b = parameter #1
              test = less a, 0
              branch test -> left, right
            left:
              p = multiply a, b
              return p
            right:
              q = multiply a, b
              return q
            """)
        .assertCount(2, Op.MULTIPLY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "poll @s",
        "store[value other] b, 16, b",
        "store[value fields/2] b, 16, b",
        "store[value fields/1] b, 24, b",
        "call_routine[log native 0x8] @s",
        "fresh = allocate 24\nstore[value fields/1] fresh, 16, b"
      })
  void aStoredValueReachesALoadPast(String between) {
    Sample sample = numbered(RELOAD, between);

    assertSame(sample.node("x"), sample.result(), sample::toString);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "store[value fields/1] b, 16, b",
        "store[value fields] b, 16, b",
        "store[u8 fields/1] a, 23, 0",
        "i = load[i64 other] b, 8\nstore[value fields/1] a, i, b",
        "call_routine[grow native 0x10] @s",
        "call 0, b, 0 @s"
      })
  void aLoadStaysBehind(String between) {
    Sample sample = numbered(RELOAD, between);

    assertSame(sample.node("again"), sample.result(), sample::toString);
  }

  @Test
  void aNarrowStoreDoesNotPassOnTheBitsThatItDrops() {
    Sample sample =
        numbered(
            """
            helper f
            entry:
              a:value = parameter
              x = parameter #1
              store[u8 flags] a, 1, x
              low = load[u8 flags] a, 1
              return low
            """);

    assertNotSame(sample.node("x"), sample.result());
  }

  @Test
  void aStoreLaterInALoopKeepsTheLoadAtItsHead() {
    numbered(
            """
            helper f
            entry:
              a:value = parameter
              store[i64 cells] a, 8, 0
              jump -> head
            head:
              n = load[i64 cells] a, 8
              more = less n, 10
              branch more -> body, done
            body:
              next = add n, 1
              store[i64 cells] a, 8, next
              jump -> head
            done:
              return n
            """)
        .assertCount(1, Op.LOAD)
        .assertCount(1, Op.BRANCH);
  }

  @Test
  void aGuardGoesOnlyIfAnEarlierOneImpliesIt() {
    String text =
        """
        entry:
          a = incoming #2
          s = state["pc"] a
          n = load[i64 cells] a, 8
          first = less n, 10
          guard first #1 @s
          shifted = add n, %d
          second = less shifted, %d
          guard second #1 @s
          return 0
        """;

    numbered(text, 0, 20).assertCount(1, Op.GUARD);
    numbered(text, 0, 5).assertCount(2, Op.GUARD);
    // The lowest integer, less one, wraps around.
    numbered(text, -1, 20).assertCount(2, Op.GUARD);
  }

  @Test
  void aGuardThatMustFailEndsItsBlock() {
    numbered(
            """
            entry:
              x = incoming #2
              s = state["pc"] x
              integer = is_integer x
              guard integer #1 @s
              real = is_float x
              guard real #1 @s
              return 0
            """)
        .assertCount(1, Op.DEOPTIMIZE)
        .assertCount(0, Op.RETURN);
  }

  @Test
  void aNewObjectNeedsNoBarrierUntilASafepoint() {
    String text =
        """
        entry:
          x = incoming #2
          object = allocate 16
          store[value cells] object, 8, 1
          s = state["pc"] object, x
          %s
          store[value cells] object, 8, x #1
          return 1, object
        """;

    assertEquals(0, numbered(text, "").all(Op.STORE).getLast().immediate());
    assertEquals(1, numbered(text, "poll @s").all(Op.STORE).getLast().immediate());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a     | 3              |         | 0
          a     | number         |         | 0
          fresh | b              |         | 0
          fresh | b              | poll @s | 1
          a     | b              |         | 1
          a     | integer        |         | 1
          a     | heap(64, 2, 0) |         | 1
          """)
  void aBarrierStaysIfAYoungObjectMayGoIntoAnOldOne(
      String base, String value, String between, int barrier) {
    Sample sample =
        Sample.withArguments(
                """
                  raw = load[f64 g] c, 16
                  number = box_float raw
                  wide = float_to_int raw
                  integer = box_integer wide
                  fresh = allocate 24
                  %s
                  store[value f] %s, 16, %s #1
                  return 0
                """
                    .formatted(between == null ? "" : between, base, value))
            .afterTidied(ValueNumbering::run);
    assertEquals(barrier, sample.all(Op.STORE).getFirst().immediate());
  }
}
