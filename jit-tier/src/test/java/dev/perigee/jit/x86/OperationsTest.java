package dev.perigee.jit.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.ir.IrParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The edges of single operations, which random graphs seldom meet. */
class OperationsTest {
  private static final String DIVIDES =
      """
      entry:
        a = load[i64 context] context, 64
        b = load[i64 context] context, 72
        q = divide a, DIVISOR
        r = remainder a, DIVISOR
        return 2, q, r
      """;

  private final Runner runner = new Runner(false);
  private final long vm = runner.vm;

  @AfterEach
  void close() {
    runner.close();
  }

  @Test
  void divisionAgreesWithJava() {
    Random random = new Random(1);
    List<Long> numbers = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE));
    for (int bits = 0; bits < Long.SIZE; bits++) {
      numbers.addAll(List.of(1L << bits, -1L << bits, (1L << bits) + 1, random.nextLong() >> bits));
    }
    MachineCode general = runner.compile(DIVIDES.replace("DIVISOR", "b"));
    for (long divisor : numbers.stream().filter(n -> n != 0).toList()) {
      MachineCode special = runner.compile(DIVIDES.replace("DIVISOR", "" + divisor));
      Vm.set(vm, 72, divisor);
      for (long dividend : numbers) {
        Vm.set(vm, 64, dividend);
        List<Long> expected = List.of(dividend / divisor, dividend % divisor);
        assertEquals(expected, runner.results(general));
        assertEquals(expected, runner.results(special), dividend + " / " + divisor);
      }
      special.release();
    }
  }

  @Test
  void barrierListsAnOldSlotOnceAndOnlyForYoungReferences() {
    MachineCode store =
        runner.compile(
            """
            entry:
              object = incoming #2
              word = incoming #3
              slot = derive object, 8 ^object
              store[value fields] slot, 8, word #1
              return 0
            """);
    int root = runner.heap.slots().strong(record());
    runner.heap.collectFully();
    long old = runner.heap.slots().get(root);
    long listed = Vm.get(vm, Vm.REMEMBERED_TOP);
    for (long word : new long[] {old, Word.TRUE, Word.ofFloat(1.5), Word.ofSmallInteger(1)}) {
      runner.start(store, old, word);
      assertEquals(word, Memory.loadLong(old, 16, Region.RAW));
    }
    runner.start(store, record(), record());
    assertEquals(listed, Vm.get(vm, Vm.REMEMBERED_TOP));

    Vm.set(vm, Vm.POLL_LIMIT, Long.MAX_VALUE);
    Vm.set(vm, Vm.REMEMBERED_LIMIT, listed);
    runner.start(store, old, record());
    runner.start(store, old, record());
    assertEquals(listed + Long.BYTES, Vm.get(vm, Vm.REMEMBERED_TOP));
    assertEquals(old + 16, Memory.loadLong(listed, 0, Region.RAW));
    assertEquals(0, Vm.get(vm, Vm.POLL_LIMIT));
  }

  @Test
  void barrierAsksWhereThePointersBaseIs() {
    MachineCode store =
        runner.compile(
            """
            entry:
              object = incoming #2
              word = incoming #3
              far = load[i64 context] context, 64
              pointer = derive object, far ^object
              back = subtract 16, far
              store[value fields] pointer, back, word #1
              return 0
            """);
    int root = runner.heap.slots().strong(record());
    runner.heap.collectFully();
    long old = runner.heap.slots().get(root);
    long listed = Vm.get(vm, Vm.REMEMBERED_TOP);
    Vm.set(vm, 64, 1L << 50);
    runner.start(store, old, record());
    assertEquals(listed + Long.BYTES, Vm.get(vm, Vm.REMEMBERED_TOP));
    assertEquals(old + 16, Memory.loadLong(listed, 0, Region.RAW));
  }

  @Test
  void allocationsOfAnySizeBumpTheTop() {
    MachineCode code =
        runner.compile(
            """
            entry:
              size = load[i64 context] context, 64
              a = allocate 16
              b = allocate size
              c = allocate 24
              return 3, a, b, c
            """);
    Vm.set(vm, 64, 40);
    long top = Vm.get(vm, Vm.ALLOCATION_TOP);
    assertEquals(List.of(top, top + 40, top + 16), runner.results(code));
    assertEquals(top + 80, Vm.get(vm, Vm.ALLOCATION_TOP));
  }

  @Test
  void noObjectIsNoInteger() {
    MachineCode code = runner.compile("entry:\n w = incoming #2\n t = is_integer w\n return 1, t");
    assertEquals(List.of(0L), runner.results(code, Word.NONE));
    assertEquals(List.of(1L), runner.results(code, Word.ofInteger(vm, Long.MIN_VALUE)));
  }

  @Test
  void pointerWithoutBaseIsRefusedAtASafepoint() {
    String text =
        """
        entry:
          object = incoming #2
          jump -> next
        next:
          pointer:pointer = phi object
          s = state[p]
          poll @s
          word = load[value fields] pointer, 16
          return 1, word
        """;
    assertThrows(
        IllegalArgumentException.class,
        () -> runner.backend.compile(IrParser.parse(text), Set.of(), true, null));
  }

  private long record() {
    long object = Allocation.record(vm, 2, 3);
    Memory.storeLong(object, 8, 0, Region.RAW);
    Memory.storeLong(object, 16, Word.NIL, Region.RAW);
    return object;
  }
}
