package dev.perigee.jit.scev;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Verifier;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalarEvolutionTest {
  /** Two loops; v1 and v2 are unknown, v3 is the outer counter and v4 the inner one. */
  private static final String NEST =
      """
      helper nest
      b0:
        v1 = parameter
        v2 = parameter #1
        jump -> b1
      b1:
        v3 = phi 0, row
        jump -> b2
      b2:
        v4 = phi %s, next
        %s
        branch stay -> b3, b4
      b3:
        next = add v4, %d
        jump -> b2
      b4:
        row = add v3, 1
        again = less row, v1
        branch again -> b1, b5
      b5:
        return
      """;

  private IrParser.Parsed parsed;

  private ScalarEvolution analyze(String start, long step, String body) {
    parsed = IrParser.parseNamed(NEST.formatted(start, body.replace(';', '\n'), step), Map.of());
    Verifier.verify(parsed.graph());
    Dominators dominators = new Dominators(parsed.graph());
    return new Evolutions(dominators).of(new Loops(parsed.graph(), dominators).all().getFirst());
  }

  private Node node(String name) {
    return parsed.nodes().get(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v9 = subtract v4, v4                                   | 0
          x = add v1, v2;v9 = subtract x, v2                     | v1
          x = multiply v2, v1;y = multiply v1, v2;v9 = add x, y  | v1 * v2 * 2
          x = shift_left v4, 3;v9 = add x, 16                    | {24, +, 8}b2
          v9 = subtract v1, v4                                   | {(v1 + -1), +, -1}b2
          v9 = shift_left v4, v2                                 | {(1 << v2), +, (1 << v2)}b2
          v9 = zero_extend v4 #8                                 | u8({1, +, 1}b2)
          v9 = sign_extend v4 #8                                 | i8({1, +, 1}b2)
          v9 = sign_extend v4 #16                                | {1, +, 1}b2
          x = multiply v4, 0x8000000000000000;v9 = add x, x      | 0
          v9 = phi v1, x;y = add v9, v2;x = add y, 3             | {v1, +, (v2 + 3)}b2
          v9 = phi 0, v4                                         | {0, +, 1}b2
          v9 = phi 0, x;y = add v9, 7;x = sign_extend y #8       | i8({0, +, 7}b2)
          v9 = phi 5, v4                                         | v9
          v9 = phi 1, x;x = add v9, v9                           | v9
          v9 = phi 0, x;x = add v9, v4                           | v9
          v9 = xor v4, 1                                         | v9
          """)
  void forms(String body, String form) {
    assertEquals(form, analyze("1", 1, body + ";stay = less v4, 1000").of(node("v9")).toString());
  }

  @Test
  void rowsAndColumnsNest() {
    ScalarEvolution loop = analyze("1", 1, "x = multiply v3, v2;k = add x, v4;stay = less v4, v2");
    assertEquals("{(v2 * v3 + 1), +, 1}b2", loop.of(node("k")).toString());
    assertEquals("{{1, +, v2}b1, +, 1}b2", loop.nested(node("k")).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1                  |  1 | stay = less v4, 10                      | 9
          1                  |  3 | stay = less v4, 11                      | 4
          1                  |  3 | x = less 10, v4;stay = xor x, 1         | 4
          10                 | -4 | stay = less 1, v4                       | 3
          10                 |  1 | stay = less v4, 3                       | 0
          0                  |  1 | x = add v4, 1;stay = below x, 8         | 7
          0                  |  1 | x = equal v4, 8;stay = xor x, 1         | 8
          0x8000000000000000 |  1 | stay = less v4, 0x7fffffffffffffff      | -1
          0x8000000000000000 |  3 | stay = less v4, 0x7ffffffffffffffd      | 6148914691236517205
          0                  |  2 | stay = less v4, 0                       | 0
          """)
  void tripCounts(String start, long step, String test, String passes) {
    TripCount count = analyze(start, step, test).tripCounts().getFirst();
    assertEquals(passes, count.passes(new Builder(parsed.graph())).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -1 | stay = less v4, 10
           1 | x = xor v4, v1;stay = less v4, x
           1 | stay = below v4, v1
           1 | x = sign_extend v4 #8;stay = less x, 200
          """)
  void loopsWithoutACount(long step, String test) {
    assertEquals(List.of(), analyze("1", step, test).tripCounts());
  }

  @ParameterizedTest
  @CsvSource({"1, 8, 1", "2, 9, 1", "2, 8, 0", "-1, 8, 0", "-3, -8, 1", "3, -8, 0", "3, 1, 1"})
  void aLimitThatMustBeHitIsTestedFor(long step, long limit, long hits) {
    String test = "x = equal v4, " + limit + ";stay = xor x, 1";
    TripCount count = analyze("1", step, test).tripCounts().getFirst();
    assertTrue(count.noWrapTest(new Builder(parsed.graph())).isConstant(hits));
    assertTrue(hits == 1 || !count.cannotWrap());
  }

  @Test
  void aLimitNearTheLargestIntegerMayBeMissed() {
    assertFalse(analyze("1", 2, "stay = less v4, v1").tripCounts().getFirst().cannotWrap());
    assertFalse(
        analyze("1", 1, "x = less v1, v4;stay = xor x, 1").tripCounts().getFirst().cannotWrap());
  }
}
