package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Op;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryPollsTest {
  private static final String BODY =
      """
      entry:
        x = incoming #2
        s = state["pc"] x
        poll @s
        %s
      """;

  @Test
  void aLeafNeedsNoPoll() {
    new Sample(BODY, "y = load[value fields] x, 8\nreturn 1, y")
        .after(EntryPolls::run)
        .assertCount(0, Op.POLL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "call 0, x, 0 @s\nreturn 0",
        "tail_call 0, x, 0",
        "y = allocate 16\nreturn 1, y",
        "call_routine[grow native 0x10] x @s\nreturn 0"
      })
  void whatMayRecurOrAllocateKeepsIt(String rest) {
    new Sample(BODY, rest).after(EntryPolls::run).assertCount(1, Op.POLL);
  }

  @Test
  void thePipelineKeepsThePollOfALoop() {
    new Sample(BODY, "jump -> head\nhead:\npoll @s\njump -> head")
        .after(graph -> Pipeline.optimize(graph, new PassOptions(true, true, Set.of(), null)))
        .assertCount(2, Op.POLL);
  }
}
