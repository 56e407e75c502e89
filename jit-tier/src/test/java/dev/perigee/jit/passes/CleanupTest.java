package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.jit.ir.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The passes that end the pipeline: dead stores, dead code and sinking. */
class CleanupTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | x = load[value f] b, 24              | 1
          1 | x = load[value f] b, 16              | 2
          1 | x = load[u32 other] b, 20            | 2
          1 | guard test @s                        | 2
          1 | poll @s                              | 2
          1 | call_routine["reads" native 0x0] a @s | 2
          0 | x = load[value f] b, 24              | 2
          """)
  void aStoreIsDeadIfNothingSeesItBeforeTheNext(int barrier, String between, int stores) {
    Sample sample =
        Sample.withArguments(
                """
                  test = is_float c
                  store[value f] a, 16, b #%d
                  %s
                  store[value f] a, 16, c #1
                  return 0
                """
                    .formatted(barrier, between))
            .after(DeadStores::run);
    assertEquals(stores, sample.all(Op.STORE).size());
    assertSame(sample.node("c"), sample.all(Op.STORE).getLast().input(2));
  }

  @ParameterizedTest
  @CsvSource({"0.1, s, rare", "0.9, s, entry", "0.1, holding, entry"})
  void aBoxAndItsNumberSinkToAColdUse(String frequency, String state, String home) {
    Sample sample =
        Sample.withArguments(
                """
                  n = load[i64 f] a, 16
                  product = multiply n, n
                  sum = add product, 1
                  box = box_integer sum
                  holding = state["holding"] box
                  poll @%s
                  test = is_float b
                  branch test -> rare, usual
                rare *%s:
                  return 1, box
                usual:
                  return 0
                """
                    .formatted(state, frequency))
            .after(BoxSinking::run)
            .after(DeadCode::run)
            .after(Sinking::run);
    assertSame(sample.block("rare"), sample.block("rare").terminator().input(1).block());
    assertSame(sample.block(home), sample.node("product").block());
  }

  @Test
  void nothingSinksIntoALoop() {
    Sample sample =
        Sample.withArguments(
                """
                  n = load[i64 f] a, 16
                  product = multiply n, n
                  jump -> head
                head *0.1:
                  more = less product, n
                  branch more -> body, done
                body *0.1:
                  jump -> head
                done:
                  return 0
                """)
            .after(Sinking::run);
    assertSame(sample.block("entry"), sample.node("product").block());
  }

  @ParameterizedTest
  @CsvSource({"0x0, 0", "0x20, 1"})
  void anUnusedRoutineCallStaysIfItWrites(String writes, int calls) {
    String call = "x:int = call_routine[\"r\" native " + writes + "] a @s\n return 0";
    assertEquals(
        calls, Sample.withArguments(call).after(DeadCode::run).all(Op.CALL_ROUTINE).size());
  }
}
