package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Verifier;
import dev.perigee.jit.loops.InvariantMotion;
import dev.perigee.jit.loops.Remarks;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Unswitching and loop splitting. {@code LoopPropertyTest} runs their results. */
class LoopVersionsTest {
  /** The arm checks b, and is chosen by the kind of a. */
  private static final String LOOP =
      """
      entry:
        a = incoming #2
        b = incoming #3
        n = load[i64 fixed] context, 64
        before = state["before"] a, b
        checkpoint @before
        jump -> head
      head *100:
        i = phi 0, next
        s = state["loop"] a, b, i
        poll @s
        kind = load[u8 kind] a, 1
        usual = equal kind, 2
        branch usual -> arm, other
      arm *100:
        object = is_reference b
        guard object #1 @s
        jump -> join
      other *100:
        jump -> join
      join *100:
        MORE
        next = add i, 1
        more = less next, n
        branch more -> latch, done
      latch *100:
        jump -> head
      done:
        return 1, next
      """;

  private static final String GROWS =
      """
      full = equal i, 7
      branch full -> grow, roomy
      grow *1:
      call_routine["grow" native -1] a @s
      jump -> stored
      roomy *100:
      jump -> stored
      stored *100:
      """;

  private static Graph loop(String more) {
    return IrParser.parse(LOOP.replace("MORE", more));
  }

  private static boolean unswitch(Graph graph) {
    Unswitching.run(graph, true, Remarks.NONE);
    Verifier.verify(graph);
    return innermost(graph).size() > 1;
  }

  private static boolean split(Graph graph) {
    boolean changed = LoopSplitting.run(graph, true, Remarks.NONE);
    Verifier.verify(graph);
    return changed;
  }

  private static List<Loop> innermost(Graph graph) {
    List<Loop> loops = new Loops(graph, new Dominators(graph)).all();
    return loops.stream().filter(loop -> loop.children().isEmpty()).toList();
  }

  private static long countInInnermost(Graph graph, Op op) {
    return innermost(graph).stream()
        .flatMap(loop -> loop.blocks().stream())
        .flatMap(block -> block.nodes().stream())
        .filter(node -> node.op() == op)
        .count();
  }

  @Test
  void eachKindGetsALoopWithoutGuards() {
    Graph graph = loop("");
    assertTrue(unswitch(graph));
    InvariantMotion.run(graph, true, Remarks.NONE);
    assertEquals(0, countInInnermost(graph, Op.GUARD), () -> Printer.print(graph));
    assertEquals(2, countInInnermost(graph, Op.BRANCH), () -> Printer.print(graph));
  }

  @Test
  void aTestThatMayChangeStays() {
    assertFalse(unswitch(loop("store[u8 kind] b, 1, i")));
    assertFalse(unswitch(loop(GROWS)));
  }

  @Test
  void nothingIsCopiedForLittleGain() {
    String plain = LOOP.replace("MORE", "");
    assertFalse(unswitch(IrParser.parse(plain.replace("*100", "*3"))));
    assertFalse(unswitch(IrParser.parse(plain.replace("guard object #1 @s", ""))));
    assertFalse(unswitch(loop("call 0, b, 0 @s")));
  }

  @Test
  void aRareRoutineLeavesTheLoopAndKeepsAPoll() {
    Graph graph = loop(GROWS);
    assertTrue(split(graph));
    assertEquals(0, countInInnermost(graph, Op.CALL_ROUTINE), () -> Printer.print(graph));
    assertEquals(2, Printer.print(graph).lines().filter(line -> line.contains("poll")).count());
    assertTrue(unswitch(graph));
  }

  @Test
  void aRoutineThatIsNotRareStays() {
    assertFalse(split(loop(GROWS.replace("grow *1:", "grow *50:"))));
    assertFalse(split(loop("jump -> grow\ngrow *1:\ncall_routine[\"grow\" native -1] a @s")));
    assertFalse(split(loop(GROWS + "call 0, b, 0 @s")));
  }
}
