package dev.perigee.jit.loops;

import static dev.perigee.jit.loops.Programs.forLoop;
import static dev.perigee.jit.loops.Programs.read;
import static dev.perigee.jit.loops.Programs.sumOf;
import static dev.perigee.jit.loops.Programs.whileLoop;
import static dev.perigee.jit.loops.Programs.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Outcome;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StrengthReductionTest {
  /** The indices 1, 4, 7 and so on. */
  private static final String THIRDS = "tripled = multiply i, 3\nk = add tripled, -2\n";

  private static final String UNCHECKED_SUM =
      """
      offset = multiply i, 24
      x = load[i64 element] a, offset
      total = add sum, x
      """;

  @AutoClose private final ModelHeap heap = new ModelHeap();

  /** Counts the pointers that walk. */
  private static Optimized assertShape(String text, int pointers, boolean keepsCounter) {
    Optimized loop = new Optimized(text).all(true);
    assertEquals(pointers, loop.count(Op.DERIVE, 1), loop::toString);
    assertEquals(keepsCounter ? List.of("i") : List.of(), loop.inLoops("i"), loop::toString);
    return loop;
  }

  private static void assertDeclines(String text, String why) {
    Optimized loop = assertShape(text, 0, true);
    assertEquals(0, loop.count(Op.DERIVE, 0), loop::toString);
    assertTrue(loop.remarks.contains(why), loop::toString);
  }

  /** Both tables are one, with the elements 10 to 90, and every poll moves it. */
  private Outcome run(Optimized loop, long n, long m) {
    heap.setSlot(64, heap.object(4, Header.RAW_WORDS, 2, n, m));
    long elements = heap.object(3, Header.RAW_WORDS, 9, 0, 10, 20, 30, 40, 50, 60, 70, 80, 90);
    long table = heap.object(2, Header.RECORD, 9, 1, elements);
    return new IrInterpreter(heap).moving().run(loop.graph, table, table);
  }

  @Test
  void aScaledIndexStays() {
    assertDeclines(forLoop("1", "n", sumOf("i")), "a scaled index is as cheap");
  }

  @Test
  void aStridedSumBecomesAPointerLoop() {
    Optimized loop = assertShape(forLoop("1", "n", THIRDS + sumOf("k")), 1, false);
    assertEquals(0, loop.count(Op.GUARD, 1) + loop.count(Op.MULTIPLY, 1));
    assertEquals(new Outcome.Returned(List.of(120L)), run(loop, 3, 0));
  }

  @Test
  void aRowGetsAPointerThatStaysPut() {
    Optimized loop = assertShape(forLoop("1", "n", "k = add i, m\n" + sumOf("k")), 0, true);
    assertEquals(1, loop.count(Op.DERIVE, 0), loop::toString);
    assertEquals(List.of(), loop.inLoops("k"));
    assertEquals(new Outcome.Returned(List.of(150L)), run(loop, 3, 3));
  }

  @Test
  void aPointerFarOutsideItsObjectMovesWithIt() {
    String text = forLoop("m", "n", "j = subtract i, m\nk = add j, 1\n" + sumOf("k"));
    Optimized loop = assertShape(text, 0, true);
    assertEquals(1, loop.count(Op.DERIVE, 0), loop::toString);
    assertEquals(new Outcome.Returned(List.of(60L)), run(loop, (1L << 45) + 2, 1L << 45));
  }

  @Test
  void anIndexThatAStateNeedsSavesNothing() {
    String body = "k = add i, m\n" + sumOf("k") + "t = state k\nend = equal x, 0\nguard end #0 @t";
    assertDeclines(forLoop("1", "n", body), "a scaled index is as cheap");
  }

  @Test
  void neighboursInAColumnShareAPointer() {
    String body =
        "k = multiply i, m\nj = add k, m\n"
            + read("x", "a", "k")
            + "y_scaled = shift_left j, 3\ny_offset = add y_scaled, 16\n"
            + "y = load[i64 element] x_elements, y_offset\nboth = add x, y\ntotal = add sum, both";
    Optimized loop = assertShape(forLoop("1", "n", body), 1, true);
    assertEquals(0, loop.count(Op.MULTIPLY, 1));
    assertEquals(new Outcome.Returned(List.of(240L)), run(loop, 2, 3));
  }

  @Test
  void twoArraysThatMayBeOneGetAPointerEach() {
    String body =
        "k = multiply i, 7\n"
            + read("x", "a", "k")
            + read("y", "b", "k")
            + "scaled = multiply x, m\nz = add scaled, y\n"
            + "store[i64 element] y_elements, y_offset, z\n"
            + "again = load[i64 element] x_elements, x_offset\ntotal = add sum, again";
    Optimized loop = assertShape(forLoop("1", "n", body), 2, false);
    assertEquals(new Outcome.Returned(List.of(210L)), run(loop, 1, 2));
  }

  @Test
  void oneIndexServesThreeArrays() {
    String body = THIRDS + sumOf("k") + read("y", "b", "k") + write("z", "heap(72)", "k", "y");
    assertDeclines(forLoop("1", "n", body), "a scaled index is as cheap");
  }

  @Test
  void aShortLoopKeepsItsIndex() {
    String text = forLoop("1", "n", THIRDS + sumOf("k"));
    assertDeclines(text.replace("*10", "*2"), "the loop is too short");
  }

  @Test
  void aFailedGuardStillKnowsTheCounter() {
    String body = THIRDS + sumOf("k") + "found = equal x, m\nguard found #0 @s";
    Outcome outcome = run(assertShape(forLoop("1", "n", body), 1, false), 3, 40);
    List<Long> values = ((Outcome.Deoptimized) outcome).frames().getFirst().values();
    assertEquals(Word.ofSmallInteger(2), values.getLast());
  }

  @Test
  void theCounterIsRecoveredAfterAWhileLoop() {
    Optimized loop = assertShape(whileLoop(THIRDS + sumOf("k")), 1, false);
    assertEquals(new Outcome.Returned(List.of(50L, 3L)), run(loop, 2, 0));
  }

  @Test
  void anEndPointerDoesNotWrapToAnEarlyExit() {
    Optimized loop = assertShape(forLoop("1", "n", UNCHECKED_SUM), 1, false);
    AssertionError overrun = assertThrows(AssertionError.class, () -> run(loop, (1L << 61) + 1, 0));
    assertTrue(overrun.getMessage().contains("stray access"));
  }

  @Test
  void aCounterThatMayWrapStays() {
    Optimized loop = assertShape(whileLoop(UNCHECKED_SUM), 1, true);
    assertTrue(loop.remarks.contains("the counter may wrap around"));
  }

  @Test
  void aCounterThatIsDataStaysAndIndexes() {
    assertShape(forLoop("1", "n", write("x", "a", "i", "i") + "total = add sum, 1"), 0, true);
  }

  @Test
  void aColumnWalkLosesItsMultiplication() {
    Optimized loop = assertShape(forLoop("1", "n", "k = multiply i, m\n" + sumOf("k")), 1, true);
    assertEquals(0, loop.count(Op.MULTIPLY, 1));
    assertEquals(new Outcome.Returned(List.of(30L)), run(loop, 1, 3));
  }

  @Test
  void callsKeepTheIndex() {
    assertShape(forLoop("1", "n", UNCHECKED_SUM + "call 0, b, 0 @s"), 0, true);
    assertShape(forLoop("1", "n", sumOf("i") + "call_routine[\"log\" java 0x8] x @s"), 0, true);
  }

  @Test
  void aCounterThatOnlyTheResultNeedsIsComputedAfterwards() {
    Optimized loop = new Optimized(forLoop("1", "n", "total = add sum, m")).all(true);
    assertEquals(List.of("i"), loop.inLoops("i", "sum", "total"));
    assertEquals(new Outcome.Returned(List.of(35L)), run(loop, 5, 7));
  }

  @Test
  void countersInStepAreMerged() {
    Optimized loop = new Optimized(forLoop("1", "n", "total = add sum, 1")).all(true);
    assertEquals(1, loop.count(Op.PHI, 1));
    assertEquals(new Outcome.Returned(List.of(5L)), run(loop, 5, 0));
  }
}
