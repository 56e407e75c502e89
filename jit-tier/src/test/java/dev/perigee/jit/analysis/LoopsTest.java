package dev.perigee.jit.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.IrParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoopsTest {
  private final IrParser.Parsed parsed =
      IrParser.parseNamed(
          """
          helper nest
          entry:
            p = parameter
            jump -> outer
          outer:
            branch p -> before, done
          before:
            jump -> inner
          inner:
            branch p -> body, latch
          body:
            branch p -> inner, done
          latch:
            jump -> outer
          done:
            return
          """,
          Map.of());
  private final Dominators dominators = new Dominators(parsed.graph());
  private final Loops loops = new Loops(parsed.graph(), dominators);

  private Block block(String name) {
    return parsed.blocks().get(name);
  }

  @Test
  void aBlockDominatesWhatCannotBeReachedWithoutIt() {
    for (Block removed : parsed.graph().blocks()) {
      List<Block> reached = new ArrayList<>(List.of(parsed.graph().entry()));
      reached.remove(removed);
      for (int i = 0; i < reached.size(); i++) {
        for (Block next : reached.get(i).successors()) {
          if (next != removed && !reached.contains(next)) {
            reached.add(next);
          }
        }
      }
      for (Block block : parsed.graph().blocks()) {
        assertEquals(!reached.contains(block), dominators.dominates(removed, block));
      }
    }
    assertSame(block("outer"), dominators.immediateDominator(block("done")));
    assertSame(block("inner"), dominators.commonDominator(block("body"), block("latch")));
  }

  @Test
  void loopsNest() {
    Loop inner = loops.headedBy(block("inner"));
    Loop outer = loops.headedBy(block("outer"));
    assertEquals(List.of(inner, outer), loops.all());
    assertSame(outer, inner.parent());
    assertEquals(List.of(block("inner"), block("body")), inner.blocks());
    assertEquals(List.of(block("latch")), outer.latches());
    assertSame(block("before"), inner.preheader());
    assertEquals(2, loops.depth(block("body")));
    assertNull(loops.loopOf(block("done")));
    assertEquals(
        List.of(
            new Loop.Exit(block("outer"), block("done")),
            new Loop.Exit(block("body"), block("done"))),
        outer.exits());
  }
}
