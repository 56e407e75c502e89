package dev.perigee.jit.loops;

import static dev.perigee.jit.loops.Programs.forLoop;
import static dev.perigee.jit.loops.Programs.read;
import static dev.perigee.jit.loops.Programs.sumOf;
import static dev.perigee.jit.loops.Programs.whileLoop;
import static dev.perigee.jit.loops.Programs.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.Verifier;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is vectorized, unrolled, counted down or left without its poll, and what must not be. */
class FrontLoopsTest {
  private static final String KEEP_SUM = "total = add sum, 1\n";
  private static final String COPY = read("x", "a", "i") + write("y", "b", "i", "x") + KEEP_SUM;

  @Test
  void vectorizesCopiesAndSumsInEitherKindOfLoop() {
    for (String text : List.of(forLoop("1", "n", COPY), whileLoop(COPY), whileLoop(sumOf("i")))) {
      assertSays("vectorize", vectorized(text));
    }
  }

  @Test
  void vectorizesALoopThatEndsOnEquality() {
    String text = whileLoop(sumOf("i")).replace("over = less n, i", "over = equal i, n");
    assertSays("vectorize", vectorized(text));
  }

  @Test
  void fillsAnArrayOfValuesWithConstantsOnly() {
    String fill = write("y", "b", "i", "WORD").replace("i64 element", "value element") + KEEP_SUM;
    assertSays("vectorize", vectorized(forLoop("1", "n", fill.replace("WORD", "3"))));
    assertSays(
        "an array holds more than integers or floats alone",
        vectorized(forLoop("1", "n", fill.replace("WORD", "a #1"))));
  }

  @Test
  void runsThatNeverEndedInTheInterpreterDoNotMakeALoopShort() {
    String text = forLoop("1", "n", sumOf("i")).replace("done:", "done *0.01:");
    assertSays("unroll", new Optimized(text).hoist(true).bounds(true).unroll());
  }

  @Test
  void checksBoundsItselfWhenSpeculationIsOff() {
    Optimized loop = new Optimized(forLoop("1", "n", COPY)).hoist(false).vectorize().bases();
    assertSays("vectorize", loop);
  }

  @Test
  void pollsBetweenStripsOnly() {
    Optimized loop = vectorized(forLoop("1", "n", sumOf("i")));
    assertTrue(loop.count(Op.VECTOR, 2) > 0, loop::toString);
    assertEquals(0, loop.count(Op.POLL, 2), loop::toString);
    assertTrue(Printer.print(loop.graph).contains("poll"));
  }

  @Test
  void comparesArraysOnlyIfTheirElementsCouldMeetOutOfOrder() {
    assertEquals(0, comparisonsOfArrays(vectorized(forLoop("1", "n", COPY))));
    assertEquals(0, comparisonsOfArrays(vectorized(forLoop("1", "n", shifted("b", -1)))));
    assertEquals(0, comparisonsOfArrays(vectorized(forLoop("1", "n", shifted("b", 4)))));
    assertEquals(1, comparisonsOfArrays(vectorized(forLoop("1", "n", shifted("b", 3)))));
  }

  @Test
  void declinesAnOverlapWithinOneArray() {
    String body =
        read("x", "a", "i") + "later = add x_offset, 8\nstore[i64 element] x_elements, later, x\n";
    assertSays(
        "an iteration may need what an earlier one stores",
        vectorized(forLoop("1", "n", body + KEEP_SUM)));
  }

  @Test
  void declinesAnArrayThatGrows() {
    String text = forLoop("1", "n", COPY + "store[u32 length] b, 12, i\n");
    assertFalse(vectorized(text).remarks.contains("vectorize"));
  }

  @Test
  void declinesAFloatSum() {
    String body = read("x", "a", "i") + "real = int_to_float x\ngrown = float_add carried, real\n";
    String text =
        forLoop("1", "n", body + KEEP_SUM)
            .replace("sum = phi", "carried:float = phi 0.0, grown\nsum = phi")
            .replace("return 1, total", "boxed_sum = box_float grown\nreturn 1, boxed_sum");
    assertSays("a float carries over, and another order would round differently", vectorized(text));
  }

  @Test
  void declinesAPartialSumThatIsStored() {
    String text = forLoop("1", "n", sumOf("i") + write("y", "b", "i", "total"));
    assertSays("a value carries over from one iteration to the next", vectorized(text));
  }

  @Test
  void declinesAnAccessThatABranchProtects() {
    String body =
        "elements = load[value storage] a, 24\n"
            + "fits = less i, size\n"
            + "branch fits -> then, join\n"
            + "then *5:\n"
            + "offset = shift_left i, 3\n"
            + "store[i64 element] elements, offset, i\n"
            + "jump -> join\n"
            + "join *10:\n";
    assertSays("a condition may protect an access", vectorized(forLoop("1", "n", body + KEEP_SUM)));
  }

  @Test
  void declinesLoopsOfFewOrNoTrips() {
    assertSays("the loop is too short", vectorized(forLoop("1", "3", COPY)));
    assertSays(
        "the loop is too short", vectorized(whileLoop(COPY).replace("less n, i", "less 0, i")));
  }

  @Test
  void testsForWrappingNearTheLargestInteger() {
    Optimized loop = vectorized(whileLoop("total = xor sum, i\n"));
    assertSays("vectorize", loop);
    assertTrue(Printer.print(loop.graph).contains(", 0x7fffffffffffffff"), loop::toString);
  }

  @Test
  void theVerifierRejectsAVectorAcrossASafepoint() {
    Graph graph =
        IrParser.parse(
            """
            entry:
              a = incoming #2
              lanes = vector[broadcast] a
              s = state a
              poll @s
              stale = vector[first_lane] lanes
              return 1, stale
            """);
    Verifier.verify(graph);
    String fault =
        assertThrows(IllegalStateException.class, () -> StatepointVerifier.verify(graph))
            .getMessage();
    assertTrue(fault.contains("is a vector that lives across a safepoint"), fault);
  }

  @Test
  void unrollsOnlyLongLoops() {
    String text = forLoop("1", "n", sumOf("i"));
    Optimized loop = new Optimized(text.replace("*10", "*100")).hoist(true).bounds(true).unroll();
    assertEquals(4, loop.count(Op.LOAD, 2), loop::toString);
    assertEquals(0, loop.count(Op.POLL, 2), loop::toString);
    assertSays("the loop is too short", new Optimized(text).hoist(true).bounds(true).unroll());
  }

  @Test
  void removesThePollOfABoundedLoopOnly() {
    assertEquals(0, new Optimized(forLoop("1", "8", COPY)).dropPolls().count(Op.POLL, 1));
    for (String last : List.of("n", "size", "1000000")) {
      assertSays("the loop may run for long", new Optimized(forLoop("1", last, COPY)).dropPolls());
    }
    String allocating =
        forLoop("1", "8", "object = allocate 16\nstore[value field] a, 32, object\n" + KEEP_SUM);
    assertSays("the loop calls or allocates", new Optimized(allocating).dropPolls());
  }

  @Test
  void keepsAPollAroundBoundedLoopsThatAddUp() {
    String inner =
        """
        jump -> inner
        inner *100:
          j = phi 1, j_next
          poll @s
          j_next = add j, 1
          j_more = less j, 1000
          branch j_more -> inner, after
        after *10:
        """;
    Optimized nest = new Optimized(forLoop("1", "1000", inner + KEEP_SUM)).dropPolls();
    assertEquals(List.of(1L, 0L), List.of(nest.count(Op.POLL, 1), nest.count(Op.POLL, 2)));
  }

  @Test
  void countsDownUnlessTheCounterIsUsedOrMayWrap() {
    String body = "total = multiply sum, 3\n";
    assertSays("count down", new Optimized(forLoop("1", "n", body)).countDown());
    assertSays(
        "the counter may wrap around",
        new Optimized(whileLoop(body).replace("2, sum, i", "1, sum")).countDown());
    assertSays(
        "the loop computes with its counter",
        new Optimized(forLoop("1", "n", "total = xor sum, i\n")).countDown());
  }

  @Test
  void carriesAStoredValueOnlyToTheVeryNextLoad() {
    String body =
        read("x", "a", "i")
            + "later = add x_offset, 8\n"
            + "more_x = add x, 1\n"
            + "store[i64 element] x_elements, later, more_x\n"
            + KEEP_SUM;
    assertEquals(0, loadsLeft(body));
    assertEquals(1, loadsLeft(body.replace("x_offset, 8", "x_offset, 16")));
    assertEquals(1, loadsLeft(body + write("y", "b", "i", "i")));
  }

  private static long loadsLeft(String body) {
    return new Optimized(forLoop("1", "n", body))
        .hoist(true)
        .bounds(true)
        .carry()
        .count(Op.LOAD, 1);
  }

  private static String shifted(String target, int distance) {
    return read("x", "a", "i")
        + "j = add i, "
        + distance
        + "\n"
        + write("y", target, "j", "x")
        + KEEP_SUM;
  }

  private static long comparisonsOfArrays(Optimized loop) {
    assertSays("vectorize", loop);
    return loop.graph.blocks().stream()
        .flatMap(block -> block.nodes().stream())
        .filter(node -> node.op() == Op.EQUAL && node.input(1).type() == Type.VALUE)
        .count();
  }

  private static Optimized vectorized(String text) {
    return new Optimized(text).hoist(true).bounds(true).vectorize().bases();
  }

  private static void assertSays(String remark, Optimized loop) {
    assertTrue(loop.remarks.contains(remark), loop::toString);
  }
}
