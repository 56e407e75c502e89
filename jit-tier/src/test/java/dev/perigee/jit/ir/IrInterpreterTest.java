package dev.perigee.jit.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.perigee.gc.memory.Header;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class IrInterpreterTest {
  private static final String READ_AFTER_POLL =
      """
      entry:
        a = incoming #2
        b = incoming #3
        %s
        s = state
        poll @s
        x = load[i64 cells] p, 0
        return 1, x
      """;

  @AutoClose private final ModelHeap heap = new ModelHeap();

  private Outcome readAfterPoll(String pointer) {
    Graph graph = IrParser.parse(READ_AFTER_POLL.formatted(pointer));
    long a = heap.object(2, Header.RAW_WORDS, 2, 7, 8);
    long b = heap.object(2, Header.RAW_WORDS, 1, 9);
    return new IrInterpreter(heap).moving().run(graph, a, b);
  }

  @Test
  void pointersFollowTheirObjects() {
    assertEquals(new Outcome.Returned(List.of(8L)), readAfterPoll("p = derive a, 24"));
    assertEquals(new Outcome.Returned(List.of(8L)), readAfterPoll("p = derive a, 24 ^a"));
  }

  @Test
  void wrongBasesStaleAddressesAndOverrunsFail() {
    assertThrows(AssertionError.class, () -> readAfterPoll("p = derive a, 24 ^b"));
    assertThrows(AssertionError.class, () -> readAfterPoll("p = add a, 24"));
    assertThrows(AssertionError.class, () -> readAfterPoll("p = derive a, 32"));
  }

  @Test
  void aFailedGuardYieldsItsFrames() {
    Graph graph =
        IrParser.parse(
            """
            entry:
              s0 = state["wait"]
              call 0, 1, 1, 3 @s0
              r = incoming #2
              ~wide = box_integer 0x4000000000000000
              o = virtual_object[16 0:i64 8:value] 2, o
              outer = state["outer"] o, r
              inner = state["inner"] o, wide @outer
              guard 0 #1 @inner
              return 0
            """);
    Verifier.verify(graph);
    assertEquals(
        "deoptimized [outer, inner] #0{ 2 #0 } 3 #0 int(4611686018427387904) ",
        new IrInterpreter(heap).moving().run(graph).describe(heap));
  }
}
