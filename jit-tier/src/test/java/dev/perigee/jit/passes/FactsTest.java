package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.jit.ir.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactsTest {
  /** The outcome that a guarded test leaves for a second one, or -1 if it leaves it open. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          is_float a     | 1 | is_float a     |  1
          is_float a     | 1 | is_integer a   |  0
          is_float a     | 0 | is_integer a   | -1
          is_integer a   | 1 | below 2, a     |  1
          is_integer a   | 1 | is_reference a | -1
          is_reference a | 1 | equal a, 1     |  0
          below 2, a     | 0 | is_float a     |  0
          below 2, a     | 0 | equal a, 1     | -1
          equal a, 3     | 1 | below 2, a     |  1
          less n, 5      | 1 | less n, 9      |  1
          less n, 5      | 0 | equal n, 2     |  0
          less n, 5      | 1 | below n, 9     | -1
          below n, 5     | 1 | less n, 0      |  0
          """)
  void oneTestDecidesAnother(String first, int outcome, String second, int expected) {
    Node decided =
        Sample.withArguments(
                """
                  n = load[i64 f] b, 16
                  first = %s
                  guard first #%d @s
                  second = %s
                  return 1, second
                """
                    .formatted(first, outcome, second))
            .afterTidied(ValueNumbering::run)
            .result();
    assertEquals(expected, decided.isConstant() ? decided.immediate() : -1);
  }

  @ParameterizedTest
  @CsvSource({"is_integer c, 0", "is_reference c, 0", "is_float c, 1"})
  void aPhiIsWhatItsEdgesHaveShown(String second, int tests) {
    Sample sample =
        Sample.withArguments(
                """
                  test = equal a, 1
                  branch test -> left, right
                left:
                  first = is_integer b
                  guard first #1 @s
                  jump -> merge
                right:
                  second = %s
                  guard second #1 @s
                  jump -> merge
                merge:
                  x:value = phi b, c
                  asked = is_float x
                  return 1, asked
                """
                    .formatted(second))
            .afterTidied(ValueNumbering::run);
    assertEquals(tests == 0, sample.result().isConstant(0));
  }

  @Test
  void aLoadKeepsTheBaseThatItsGuardsTest() {
    Sample sample =
        Sample.withArguments(
                """
                  truthy = below 2, a
                  guard truthy @s
                  object = is_reference a
                  guard object #1 @s
                  x = load[u32 f] a, 4
                  return 1, x
                """)
            .afterTidied(ValueNumbering::run);
    assertSame(sample.node("a"), sample.node("x").input(0));
  }
}
