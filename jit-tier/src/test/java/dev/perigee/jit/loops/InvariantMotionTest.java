package dev.perigee.jit.loops;

import static dev.perigee.jit.loops.Programs.forLoop;
import static dev.perigee.jit.loops.Programs.read;
import static dev.perigee.jit.loops.Programs.sometimes;
import static dev.perigee.jit.loops.Programs.sumOf;
import static dev.perigee.jit.loops.Programs.whileLoop;
import static dev.perigee.jit.loops.Programs.write;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvariantMotionTest {
  private static Optimized hoist(String body) {
    return new Optimized(forLoop("1", "n", body)).hoist(true);
  }

  @Test
  void onlyTheBoundsCheckAndTheElementStay() {
    Optimized loop = hoist(sumOf("i"));
    assertEquals(
        List.of("x_check", "x"),
        loop.inLoops("x_is_object", "x_is_typed", "x_length", "x_check", "x_elements", "x"));
    assertEquals(
        2,
        loop.graph.entry().nodes().stream()
            .filter(node -> node.op() == Op.GUARD && node.state() == loop.node("before"))
            .filter(node -> node.payload(Reason.class).action() == Reason.Action.STOP_SPECULATING)
            .count());
  }

  @Test
  void loadsStayBehindGuardsThatCannotMove() {
    Optimized loop = new Optimized(forLoop("1", "n", sumOf("i"))).hoist(false);
    assertEquals(
        List.of("x_is_object", "x_kind", "x_length", "x_elements"),
        loop.inLoops("x_reference", "x_is_object", "x_kind", "x_length", "x_elements"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          store[i64 field/1] b, 16, i                 | true
          store[i64 field] b, 16, i                   | true
          store[u8 field/1] b, 23, i                  | true
          store[i64 field/1] b, i, i                  | true
          store[i64 field/2] b, 16, i                 | false
          store[i64 field/1] b, 24, i                 | false
          store[i64 other] b, 16, i                   | false
          o = allocate 24;store[i64 field/1] o, 16, i | false
          call 0, b, 0 @s                             | true
          call_routine["grow" native -1] b @s         | true
          call_routine["note" native 0x8] b @s        | false
          """)
  void writesThatMayAliasKeepALoad(String effect, boolean stays) {
    String body = "x = load[i64 field/1] a, 16\ny = load[u8 fixed] a, 0\ntotal = add x, y\n";
    assertEquals(
        stays ? List.of("x") : List.of(),
        hoist(body + effect.replace(';', '\n')).inLoops("x", "y"));
  }

  @Test
  void conditionalCodeKeepsItsGuardsAndLoads() {
    Optimized loop = hoist(sometimes(read("x", "a", "m") + "product = multiply n, m"));
    assertEquals(
        List.of("x_is_object", "x_kind"), loop.inLoops("x_is_object", "x_kind", "product"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          test = less m, x                                   | 5   | true
          odd = and x, 1;test = equal odd, 0                 | 5   | true
          test = less m, x                                   | 0.1 | false
          test = less i, m                                   | 5   | false
          test = less n, m                                   | 5   | false
          test = below x, size                               | 5   | false
          w = load[value item] x_elements, x_offset;test = is_float w | 5 | false
          """)
  void onlyAnArmThatDataChooseLosesItsGuards(String test, String frequency, boolean moves) {
    String body =
        read("x", "a", "i")
            + test.replace(';', '\n')
            + "\nbranch test -> then, join\nthen *%s:\n".formatted(frequency)
            + write("y", "b", "i", "x")
            + "jump -> join\njoin *10:\ntotal = add sum, 1";
    assertEquals(
        moves ? List.of("y_check") : List.of("y_is_typed", "y_elements", "y_check"),
        hoist(body).inLoops("y_is_typed", "y_elements", "y_check"));
  }

  @Test
  void aCheckOfAChangingLengthKeepsTheElement() {
    Optimized loop = hoist(sumOf("m") + "store[u32 length] b, 12, 0");
    assertEquals(List.of("x_check", "x"), loop.inLoops("x_is_object", "x_check", "x"));
  }

  @Test
  void aCheckOfAnotherIndexMayStandInForThatOfTheFirst() {
    Optimized loop = hoist(sumOf("i") + "first = load[value element] x_elements, 24");
    assertEquals(List.of("first"), loop.inLoops("x_elements", "first"));
  }

  @Test
  void testingOneFieldDoesNotHoldBackAnother() {
    String body =
        """
        count = load[value field] a, 16
        fits = is_integer count
        guard fits #1 @s
        store[value field] a, 16, boxed
        other = load[value field] a, 24
        total = add sum, 1
        """;
    assertEquals(List.of("count"), hoist(body).inLoops("count", "other"));
  }

  @Test
  void aDivisionStaysBehindTheTestsOfItsDivisor() {
    String body =
        """
        zero = equal m, 0
        guard["rare" keep] zero #0 @s
        tested = divide 100, m
        implied = divide 100, n
        safe = divide m, 7
        total = add tested, implied
        """;
    assertEquals(
        List.of("tested", "implied"),
        new Optimized(whileLoop(body)).hoist(false).inLoops("tested", "implied", "safe"));
  }

  @Test
  void addressesAndContextFieldsStay() {
    String body = "address = add a, 8\ntop = load[i64 context] context, 0\ntotal = add sum, top";
    assertEquals(List.of("address", "top"), hoist(body).inLoops("address", "top"));
  }

  @Test
  void aHelperLoopGetsAPreheaderAndOneLatch() {
    String text =
        """
        helper walk
        entry:
          t:value = parameter
          n = parameter #1
          some = less 0, n
          branch some -> head, done
        head *10:
          i = phi 0, next, skip
          length = load[u32 length] t, 12
          absent = equal t, 1
          branch absent -> done, body
        body *10:
          field = load[i64 field] t, 16
          next = add i, field
          more = less next, length
          branch more -> head, again
        again *5:
          skip = add i, 2
          jump -> head
        done:
          return 0
        """;
    assertEquals(
        List.of("field"), new Optimized(text).hoist(true).inLoops("length", "absent", "field"));
  }
}
