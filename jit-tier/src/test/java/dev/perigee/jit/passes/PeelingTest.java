package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Verifier;
import dev.perigee.jit.loops.Remarks;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PeelingTest {
  /** {@code local s = 0; for i = 1, n do s = s + 0.5 end}, tested at the top. */
  private static final String SUM =
      """
      entry:
        n = load[i64 fixed] context, 64
        zero = box_integer 0
        before = state["before"] zero
        checkpoint @before
        jump -> head
      head *10:
        sum:value = phi zero, boxed
        i = phi 0, next
        s = state["loop"] sum
        poll @s
        more = less i, n
        branch more -> body, done
      body *10:
        real = is_float sum
        branch real -> floats, integers
      floats *10:
        x = unbox_float sum
        jump -> join
      integers:
        whole = unbox_integer sum
        y = int_to_float whole
        jump -> join
      join *10:
        either:float = phi x, y
        grown = float_add either, 0.5
        boxed = box_float grown
        next = add i, 1
        jump -> head
      done:
        return 1, sum
      """;

  @Test
  void leavesALoopOfFloatsAndKeepsTheIntegerOfZeroTrips() {
    Graph graph = IrParser.parse(SUM);
    Pipeline.optimize(graph, new PassOptions(true, true, Set.of(), null));
    String text = Printer.print(graph);
    assertFalse(text.contains("is_float"), text);
    assertTrue(text.contains("0x" + Long.toHexString(Word.ofSmallInteger(0))), text);
  }

  @Test
  void peelsOnceAndOnlyWhereTheTypeChanges() {
    Graph graph = IrParser.parse(SUM);
    assertEquals(List.of(true, false), List.of(peel(graph), peel(graph)));
    assertFalse(peel(IrParser.parse(SUM.replace("box_integer 0", "box_float 0.0"))));
  }

  private static boolean peel(Graph graph) {
    boolean peeled = Peeling.run(graph, Remarks.NONE);
    Verifier.verify(graph);
    return peeled;
  }
}
