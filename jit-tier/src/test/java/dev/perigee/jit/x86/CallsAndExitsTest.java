package dev.perigee.jit.x86;

import static dev.perigee.gc.memory.Word.ofSmallInteger;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.Site;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallsAndExitsTest {
  private static final String FIBONACCI =
      """
      entry:
        self = incoming #0
        word = incoming #2
        s0 = state["start"] word
        t0 = is_integer word
        guard t0 #1 @s0
        n = unbox_integer word
        small = less n, 2
        branch small -> leaf, inner
      leaf *0.5:
        return 1, word
      inner *0.5:
        n1 = add n, -1
        b1 = box_integer n1
        s1 = state["first"] word
        call SELF, self, 1, b1 @s1
        r1 = incoming #2
        n2 = add n, -2
        b2 = box_integer n2
        s2 = state["second"] r1
        call SELF, self, 1, b2 @s2
        r2 = incoming #2
        s3 = state["sum"] r1, r2
        t1 = is_integer r1
        guard t1 #1 @s3
        t2 = is_integer r2
        guard t2 #1 @s3
        i1 = unbox_integer r1
        i2 = unbox_integer r2
        sum = add i1, i2
        result = box_integer sum
        return 1, result
      """;

  private static final String CALLS_ONCE =
      """
      entry:
        word = incoming #2
        s = state["waiting"] word
        call CALLEE, 3, 2, word, 2 #MARK @s
        count = incoming #1
        first = incoming #2
        boxed = box_integer count
        return 3, boxed, first, word
      """;

  private static final String DESCEND =
      """
      entry:
        depth = parameter
        f:float = parameter #1
        done = equal depth, 0
        branch done -> bottom, deeper
      bottom:
        answer:int = call_routine[ask] f
        return answer
      deeper:
        next = add depth, -1
        rest:int = call_routine[descend] next, f
        sum = add rest, depth
        return sum
      """;

  private static final String DESCENDS =
      """
      entry:
        word = incoming #2
        depth = unbox_integer word
        twice = add depth, depth
        half = int_to_float depth
        ~b1 = box_integer twice
        ~b2 = box_float half
        s = state["asking"] word, b1, b2
        r:int = call_routine[HELPER] depth, half @s
        total = add r, twice
        boxed = box_integer total
        return 1, boxed
      """;

  private final Runner runner = new Runner(false);
  private final Backend backend = runner.backend;
  private final long vm = runner.vm;
  private final long base = runner.stack.base();

  @AfterEach
  void close() {
    runner.close();
  }

  @Test
  void compiledFunctionsCallEachOther() {
    assertEquals(List.of(ofSmallInteger(6765)), runner.results(fibonacci(), ofSmallInteger(20)));
  }

  @Test
  void frameWithoutRoomExitsAsACall() {
    MachineCode code = fibonacci();
    Vm.set(vm, Vm.STACK_LIMIT, base + 3L * code.frameSize() + Frame.BODY);
    assertEquals(Exit.CALL, runner.start(code, ofSmallInteger(10)));
    long frame = backend.exitFrame(vm);
    assertEquals(base + 3L * code.frameSize(), frame);
    assertEquals(List.of(ofSmallInteger(7)), runner.transferred());
    assertEquals(Word.NIL, Vm.get(vm, Vm.CALLEE));

    Vm.set(vm, Vm.STACK_LIMIT, runner.stack.limit());
    assertEquals(Exit.RETURN, backend.call(vm, frame, code.entry()));
    assertEquals(base, backend.exitFrame(vm));
    assertEquals(List.of(ofSmallInteger(55)), runner.transferred());
  }

  @Test
  void interpretedCalleeSeesItsLinkAndArguments() {
    for (int mark = 0; mark <= 1; mark++) {
      MachineCode code = callsOnce(backend.interpretStub(), mark);
      assertEquals(Exit.CALL, runner.start(code, Word.FALSE));
      long frame = backend.exitFrame(vm);
      Site site = backend.siteAt(Runner.returnAddress(frame));
      assertSame(code, site.code());
      assertEquals(base + code.frameSize(), frame);
      assertEquals(mark, Memory.loadLong(frame, Frame.CALLER, Region.RAW));
      assertEquals(Word.TRUE, Vm.get(vm, Vm.CALLEE));
      assertEquals(List.of(Word.FALSE, 2L), runner.transferred());
      assertEquals(List.of("waiting"), site.positions());

      Vm.set(vm, Vm.TRANSFER_COUNT, 7);
      Vm.set(vm, Vm.TRANSFER, Word.NIL);
      assertEquals(Exit.RETURN, backend.returnFrom(vm, frame));
      assertEquals(List.of(ofSmallInteger(7), Word.NIL, Word.FALSE), runner.transferred());
    }
  }

  @Test
  void rewrittenReturnAddressStopsTheReturn() {
    MachineCode callee = runner.compile("entry:\n s = state[p]\n poll @s\n return 1, 3");
    Vm.requestSafepoint(vm);
    assertEquals(Exit.POLL, runner.start(callsOnce(callee.entry(), 0), Word.FALSE));
    long frame = backend.exitFrame(vm);
    Site caller = backend.siteAt(Runner.returnAddress(frame));
    Memory.storeLong(frame, Frame.RETURN_ADDRESS, backend.deoptimizeOnReturnStub(), Region.RAW);

    assertEquals(Exit.RETURN, backend.resumeAfterPoll(vm, frame, backend.exitSite(vm)));
    assertEquals(frame, backend.exitFrame(vm));
    assertEquals(List.of(Word.TRUE), runner.transferred());
    assertArrayEquals(new long[][] {{Word.FALSE}}, caller.recover(vm, base));
    assertEquals(backend.deoptimizeOnReturnStub(), Runner.returnAddress(frame));
    assertNotEquals(backend.returnStub(), backend.deoptimizeOnReturnStub());
  }

  @Test
  void pollGoesOnInAMovedFrame() {
    MachineCode code =
        runner.compile("entry:\n w = incoming #2\n s = state[p]\n poll @s\n return 1, w");
    Vm.requestSafepoint(vm);
    assertEquals(Exit.POLL, runner.start(code, Word.TRUE));
    Memory.copy(base, base + 4096, code.frameSize());
    Memory.fill(base, code.frameSize(), (byte) 0);
    assertEquals(Exit.RETURN, backend.resumeAfterPoll(vm, base + 4096, backend.exitSite(vm)));
    assertEquals(List.of(Word.TRUE), runner.transferred());
  }

  @Test
  void tailCallsReuseTheFrameAndMarkIt() {
    int self = runner.descriptor(0);
    MachineCode code =
        runner.compile(
            """
            entry:
              a = incoming #2
              b = incoming #3
              n = unbox_integer a
              done = equal n, 0
              branch done -> out, again
            out:
              return 1, b
            again:
              less = add n, -1
              next = box_integer less
              tail_call SELF, 1, 2, next, b
            """
                .replace("SELF", "" + self));
    runner.link(self, code.entry());
    Memory.storeLong(base, Frame.RETURN_ADDRESS, backend.returnStub(), Region.RAW);
    Memory.storeLong(base, Frame.CALLER, 0x7770, Region.RAW);
    Vm.set(vm, Vm.TRANSFER, ofSmallInteger(1_000_000));
    Vm.set(vm, Vm.TRANSFER + Long.BYTES, Word.TRUE);
    assertEquals(Exit.RETURN, backend.call(vm, base, code.entry()));
    assertEquals(List.of(Word.TRUE), runner.transferred());
    assertEquals(0x7770 | Frame.TAIL_CALLED, Memory.loadLong(base, Frame.CALLER, Region.RAW));
    assertEquals(backend.returnStub(), Runner.returnAddress(base));
  }

  @Test
  void javaIsReachedFromRecursiveHelpers() {
    runner.defineJava("ask", in -> (long) Double.longBitsToDouble(in[0]) * 1000);
    runner.defineHelper("descend", DESCEND);
    MachineCode code = runner.compile(DESCENDS.replace("HELPER", "descend"));
    for (long depth : new long[] {0, 1, 300}) {
      long expected = depth * 1000 + depth * (depth + 1) / 2 + 2 * depth;
      assertEquals(List.of(ofSmallInteger(expected)), runner.results(code, ofSmallInteger(depth)));
    }
    assertThrows(StackOverflowError.class, () -> runner.run(code, ofSmallInteger(9000)));
    assertRecoverable(9000);
  }

  @Test
  void frameIsRecoverableWhenJavaThrows() {
    runner.defineJava(
        "ask",
        _ -> {
          throw new ArithmeticException();
        });
    runner.defineHelper("descend", DESCEND);
    runner.defineHelper("inner", "entry:\n r:int = call_routine[ask]\n return r");
    runner.defineHelper("frugal", "entry:\n r:int = call_routine[inner]\n return r");
    for (String routine : List.of("ask", "frugal", "descend")) {
      MachineCode code = runner.compile(DESCENDS.replace("HELPER", routine));
      assertThrows(ArithmeticException.class, () -> runner.run(code, ofSmallInteger(5)));
      assertRecoverable(5);
    }
  }

  @Test
  void helpersTakeEightArgumentsOfEitherClass() {
    runner.defineHelper(
        "weigh",
        """
        entry:
          a = parameter
          b:float = parameter #1
          g = parameter #6
          h:float = parameter #7
          difference = subtract a, g
          f = int_to_float difference
          product = float_multiply f, b
          r = float_subtract product, h
          return r
        """);
    MachineCode code =
        runner.compile(
            """
            entry:
              s = state[p]
              r:float = call_routine[weigh] 10, 0.5, context, 0, 0, 0, 4, 0.25 @s
              boxed = box_float r
              return 1, boxed
            """);
    assertEquals(List.of(Word.ofFloat(2.75)), runner.results(code));
  }

  private void assertRecoverable(long depth) {
    long[][] expected = {{ofSmallInteger(depth), ofSmallInteger(2 * depth), Word.ofFloat(depth)}};
    assertEquals(List.of("asking"), backend.exitSite(vm).positions());
    assertArrayEquals(expected, backend.exitSite(vm).recover(vm, backend.exitFrame(vm)));
  }

  private MachineCode fibonacci() {
    int self = runner.descriptor(0);
    MachineCode code = runner.compile(FIBONACCI.replace("SELF", "" + self));
    runner.link(self, code.entry());
    return code;
  }

  private MachineCode callsOnce(long entry, int mark) {
    String descriptor = "" + runner.descriptor(entry);
    return runner.compile(CALLS_ONCE.replace("CALLEE", descriptor).replace("MARK", "" + mark));
  }
}
