package dev.perigee.jit.loops;

import static dev.perigee.jit.loops.Programs.forLoop;
import static dev.perigee.jit.loops.Programs.read;
import static dev.perigee.jit.loops.Programs.sometimes;
import static dev.perigee.jit.loops.Programs.sumOf;
import static dev.perigee.jit.loops.Programs.whileLoop;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Header;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Outcome;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundsChecksTest {
  @AutoClose private final ModelHeap heap = new ModelHeap();

  private static void assertKept(String text, String why) {
    Optimized loop = new Optimized(text).hoist(true).bounds(true);
    assertEquals(List.of("x_check"), loop.inLoops("x_check"), loop::toString);
    assertTrue(loop.remarks.contains(why), loop::toString);
  }

  /** Runs on the table {10, 20, 30}. */
  private Outcome run(String text, long n, long m) {
    Optimized loop = new Optimized(text).all(true);
    assertEquals(List.of(), loop.inLoops("x_check"), loop::toString);
    heap.setSlot(64, heap.object(4, Header.RAW_WORDS, 2, n, m));
    long elements = heap.object(3, Header.RAW_WORDS, 3, 0, 10, 20, 30);
    long table = heap.object(2, Header.RECORD, 3, 1, elements);
    return new IrInterpreter(heap).moving().run(loop.graph, table, table);
  }

  private static void assertLeftBeforeTheLoop(Outcome outcome) {
    Outcome.Deoptimized left = assertInstanceOf(Outcome.Deoptimized.class, outcome);
    assertEquals("before", left.frames().getFirst().position());
  }

  @ParameterizedTest
  @CsvSource({"1, -1, true", "2, -2, true", "0, 0, false", "1, 0, false", "1, -2, false"})
  void checksAgainstTheLoopsOwnLimitAreProven(String first, int shift, boolean proven) {
    String body =
        "k = add i, %d\ninside = below k, size\ncheck = guard inside #1 @s\ntotal = add sum, 1";
    Optimized loop = new Optimized(forLoop(first, "size", body.formatted(shift))).bounds(false);
    assertEquals(proven ? List.of() : List.of("check"), loop.inLoops("check"));
  }

  @Test
  void anIndexThatMayWrapIsNotProven() {
    String body = "k = add i, 1\nup = less i, k\ncheck = guard up #1 @s\ntotal = add sum, 1";
    assertEquals(
        List.of("check"), new Optimized(forLoop("1", "n", body)).bounds(true).inLoops("check"));
    assertEquals(
        List.of(), new Optimized(forLoop("1", "size", body)).bounds(true).inLoops("check"));
  }

  @Test
  void theEndsAreCheckedBeforeTheLoop() {
    String text = forLoop("m", "n", sumOf("i"));
    assertEquals(new Outcome.Returned(List.of(50L)), run(text, 3, 2));
    assertLeftBeforeTheLoop(run(text, 4, 1));
    assertLeftBeforeTheLoop(run(text, 3, 0));
    assertLeftBeforeTheLoop(run(text, Long.MAX_VALUE, 1));
  }

  @Test
  void anIndexThatWrapsBackIntoRangeIsCaught() {
    String text = forLoop("0", "n", "far = multiply i, m\nk = add far, 1\n" + sumOf("k"));
    assertEquals(new Outcome.Returned(List.of(40L)), run(text, 1, 2));
    assertLeftBeforeTheLoop(run(text, 4, 1L << 62));
    assertLeftBeforeTheLoop(run(text, 1L << 62, 4));
  }

  @Test
  void neighboursShareTwoGuards() {
    String body =
        """
        left = add i, -2
        left_inside = below left, size
        guard left_inside #1 @s
        right_inside = below i, size
        x_check = guard right_inside #1 @s
        total = add sum, 1
        """;
    String text = forLoop("m", "n", body);
    List<Node> entry = new Optimized(text).bounds(true).graph.entry().nodes();
    long tripGuard = 1;
    assertEquals(2 + tripGuard, entry.stream().filter(node -> node.op() == Op.GUARD).count());
    assertEquals(new Outcome.Returned(List.of(1L)), run(text, 2, 2));
    assertLeftBeforeTheLoop(run(text, 2, 1));
    assertLeftBeforeTheLoop(run(text, 3, 2));
  }

  @Test
  void aLoopOfNoTripsChecksNothing() {
    String text = whileLoop("k = add i, m\n" + sumOf("k"));
    assertEquals(new Outcome.Returned(List.of(0L, 1L)), run(text, 0, 1000));
    assertEquals(new Outcome.Returned(List.of(0L, 1L)), run(text, Long.MIN_VALUE, 1000));
    assertEquals(new Outcome.Returned(List.of(50L, 3L)), run(text, 2, 1));
    assertLeftBeforeTheLoop(run(text, Long.MAX_VALUE, 0));
  }

  @Test
  void theChecksOfARowLeaveBothLoops() {
    String inner =
        """
          origin = multiply i, m
          narrow = less m, 1
          guard narrow #0 @s
          checkpoint @s
          jump -> row
        row *100:
          j = phi 1, following
          k = add origin, j
          %s
          store[i64 result] b, 16, x
          following = add j, 1
          left = less j, m
          branch left -> row, end
        end *10:
          total = add sum, x
        """
            .formatted(read("x", "a", "k"));
    String text = forLoop("0", "n", inner);
    assertEquals(0, new Optimized(text).all(true).count(Op.GUARD, 1));
    assertEquals(new Outcome.Returned(List.of(60L)), run(text, 2, 1));
    assertLeftBeforeTheLoop(run(text, 1, 2));
  }

  @Test
  void aLengthThatChangesIsCheckedEachTime() {
    assertKept(
        forLoop("1", "size", sumOf("i") + "store[u32 length] b, 12, 0"),
        "the length may change in the loop");
  }

  @Test
  void conditionalChecksStay() {
    String check = "inside = below i, size\nx_check = guard inside #1 @s";
    assertKept(forLoop("1", "n", sometimes(check)), "it does not run on every iteration");
  }

  @Test
  void aSearchMayEndBeforeItsLimit() {
    String body = sumOf("i") + "found = equal x, m\nbranch found -> done, on\non *10:";
    assertKept(forLoop("1", "n", body), "the loop is also left by another exit");
  }

  @Test
  void anIndirectIndexIsCheckedEachTime() {
    assertKept(
        forLoop("1", "n", read("k", "b", "i") + sumOf("k")),
        "the index does not change by a fixed step");
  }
}
