package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardMergingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          equal a, 1 | true  |                            | is_integer a            | 1
          equal a, 1 | true  | store[value f] b, 16, c    | is_reference a          | 1
          equal a, 1 | true  |                            | equal a, heap(64, 2, 0) | 1
          equal a, 1 | true  |                            | is_integer b            | 2
          equal a, 1 | false |                            | is_integer a            | 2
          equal a, 1 | true  | call 0, b, 0 @s            | is_integer a            | 2
          equal a, 1 | true  | guard["rare" keep] rare @s | is_integer a            | 3
          equal a, 0 | true  |                            | is_integer a            | 2
          is_reference a | true |                           | is_integer a            | 2
          """)
  void aStrongerTestTakesThePlaceOfAWeakerOne(
      String excluded, boolean repeatsTest, String between, String required, int guards) {
    Sample sample =
        Sample.withArguments(
            """
              rare = is_float c
              weak = %s
              first = guard weak @s
              %s
              later = state["later"] a
              strong = %s
              guard strong #1 @later
              return 0
            """
                .formatted(excluded, between == null ? "" : between, required));
    sample
        .node("first")
        .setPayload(new Reason("weak", Reason.Action.RECOMPILE, 0, repeatsTest ? 1 : 0));
    sample.after(GuardMerging::run);
    Node first = sample.all(Op.GUARD).getFirst();
    assertEquals(guards, sample.all(Op.GUARD).size());
    assertSame(sample.node("s"), first.state());
    assertEquals(guards == 1 ? 1 : 0, first.immediate());
  }
}
