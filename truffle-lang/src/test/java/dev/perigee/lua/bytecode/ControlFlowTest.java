package dev.perigee.lua.bytecode;

import static dev.perigee.lua.bytecode.Chunks.compile;
import static dev.perigee.lua.bytecode.Chunks.last;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ControlFlowTest {
  @Test
  void parametersAreLiveOnlyAfterEntry() {
    ControlFlow flow = ControlFlow.of(compile("function f(a, b) end").children().getFirst());
    assertEquals("{}", flow.liveBefore(0).toString());
    assertEquals("{0, 1}", flow.liveBefore(1).toString());
  }

  @Test
  void callsReleaseTheirArguments() {
    assertEquals("{0, 1, 2, 3}", before("local a = 1 return -a + f(a)", Opcode.CALL));
    assertEquals("{0, 1}", during("local a = 1 return -a + f(a)", Opcode.CALL));
    assertEquals("{0}", during("local a return f(a)", Opcode.TAIL_CALL));
    assertEquals("{0}", during("local a a = f(a)", Opcode.CALL));
  }

  @Test
  void unreadValueIsKeptUntilItsScopeBegins() {
    assertEquals("{0}", during("local a, b = {}, f()", Opcode.CALL));
  }

  @Test
  void scopeEndsLiveness() {
    assertEquals("{}", during("do local a, b = {}, {} end f()", Opcode.CALL));
  }

  @Test
  void valuesWrittenOnOneEdgeAreNotLiveBefore() {
    assertEquals("{0}", before("local a local b = a or 1", Opcode.TEST_SET));
    assertEquals("{0, 1, 2}", before("for i = 1, 2 do f(i) end", Opcode.FOR_PREPARE));
    assertEquals("{0, 1, 2}", before("for i = 1, 2 do f(i) end", Opcode.FOR_LOOP));
    assertEquals("{0, 1, 2, 3}", during("for k, v in f do f(v) end", Opcode.ITERATE));
  }

  @Test
  void skippedDeclarationIsNotLiveAtTheLabel() {
    assertEquals("{}", before("goto done local a = {} f() ::done::", Opcode.RETURN));
  }

  @Test
  void resultsSurviveClosing() {
    Prototype main = compile("local a <close> = f() return 1, f()");
    assertEquals(
        "{0, 1, 2}", ControlFlow.of(main).liveDuringCall(last(main, Opcode.PACK) + 1).toString());
  }

  @Test
  void findsLoopsAndWhatTheyWrite() {
    Prototype main = compile("local a, b = 0, 0 for i = 1, 9 do b = b + a end");
    ControlFlow flow = ControlFlow.of(main);
    int head = last(main, Opcode.ADD);
    int end = last(main, Opcode.FOR_LOOP);
    assertEquals(end, flow.loopEnd(head));
    assertEquals(-1, flow.loopEnd(end + 1));
    assertEquals("{1, 2, 5}", flow.writtenIn(head, end).toString());
  }

  @Test
  void loopEndsAtItsLastBackEdge() {
    Prototype main = compile("while true do if a then f() end end");
    assertEquals(last(main, Opcode.JUMP), ControlFlow.of(main).loopEnd(1));
  }

  private static String before(String source, Opcode op) {
    Prototype main = compile(source);
    return ControlFlow.of(main).liveBefore(last(main, op)).toString();
  }

  private static String during(String source, Opcode op) {
    Prototype main = compile(source);
    return ControlFlow.of(main).liveDuringCall(last(main, op)).toString();
  }
}
