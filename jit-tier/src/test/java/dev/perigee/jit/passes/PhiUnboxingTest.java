package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import org.junit.jupiter.api.Test;

class PhiUnboxingTest {
  private static final String ZERO = Long.toString(Word.ofSmallInteger(0));

  /** Takes the first value of a variable that the loop checks and counts up, and its next. */
  private static final String LOOP =
      """
      entry:
        given = incoming #2
        start = state["head"] given
        checkpoint @start
        jump -> head
      head:
        x:value = phi %s, %s
        s = state["head"] x
        test = is_integer x
        guard test #1 @s
        n = unbox_integer x
        next = add n, 1
        integer = box_integer next
        converted = int_to_float next
        real = box_float converted
        loaded = load[value cells] given, 8
        more = less next, 100
        branch more -> latch, done
      latch:
        jump -> head
      done:
        return 1, x
      """;

  private static Sample unboxed(String first, String next, boolean speculate) {
    return new Sample(LOOP, first, next).after(graph -> PhiUnboxing.run(graph, speculate));
  }

  @Test
  void aCounterIsAnIntegerThatItsUsersSeeBoxed() {
    Sample sample = unboxed(ZERO, "integer", false);

    Node phi = sample.only(Op.PHI);
    assertEquals(Type.INT, phi.type());
    assertTrue(phi.input(0).isConstant(0));
    assertSame(sample.node("next"), phi.input(1));
    assertEquals(Op.BOX_INTEGER, sample.result().op());
    sample.afterTidied(ValueNumbering::run).assertCount(0, Op.GUARD);
  }

  @Test
  void floatsStayFloats() {
    Sample sample = unboxed(Long.toString(Word.ofFloat(0.5)), "real", false);

    assertEquals(Type.FLOAT, sample.only(Op.PHI).type());
  }

  @Test
  void anUnknownFirstValueIsGuardedBeforeTheLoop() {
    Sample sample = unboxed("given", "integer", true).afterTidied(ValueNumbering::run);

    Node guard = sample.only(Op.GUARD);
    assertEquals(Type.INT, sample.only(Op.PHI).type());
    assertSame(sample.block("entry"), guard.block());
    assertSame(sample.node("start"), guard.state());
    assertEquals(Reason.Action.STOP_SPECULATING, guard.payload(Reason.class).action());
  }

  @Test
  void withoutSpeculationItStaysBoxed() {
    assertEquals(Type.VALUE, unboxed("given", "integer", false).only(Op.PHI).type());
  }

  @Test
  void mixedTypesStayBoxed() {
    assertEquals(Type.VALUE, unboxed(ZERO, "real", true).only(Op.PHI).type());
    assertEquals(Type.VALUE, unboxed("1", "integer", true).only(Op.PHI).type());
    assertEquals(Type.VALUE, unboxed(ZERO, "loaded", true).only(Op.PHI).type());
  }
}
