package dev.perigee.gc.heap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.GuestStack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Sizes, limits, pacing and the life of a heap. */
class HeapTest {
  private static final int MB = 1 << 20;

  @Test
  void heapsAreFoundByTheirContext() {
    List<TestHeap> open = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      open.add(TestHeap.bounded(MB));
    }
    for (TestHeap test : open) {
      assertSame(test, Heap.of(test.vm).client());
      test.close();
    }
  }

  @Test
  void closingReturnsTheAddressSpace() {
    // Together these are more than a process can address.
    for (int i = 0; i < 300; i++) {
      try (TestHeap test = TestHeap.bounded(Long.MAX_VALUE)) {
        assertEquals(0, test.heap.usedBytes());
      }
    }
  }

  @Test
  void objectsAgeBeforeTheyArePromoted() {
    try (TestHeap test = TestHeap.verified()) {
      test.roots[0] = test.record(Word.NIL);
      test.record();
      assertEquals(40, test.heap.usedBytes());
      long epoch = test.heap.epoch();
      test.heap.collectYoung();
      assertEquals(24, test.heap.usedBytes());
      assertNotEquals(epoch, test.heap.epoch());
      assertTrue(Heap.isYoung(test.vm, test.roots[0]));
      test.heap.collectYoung();
      assertFalse(Heap.isYoung(test.vm, test.roots[0]));
    }
  }

  @Test
  void aLongListNeedsNoRecursion() {
    try (TestHeap test = TestHeap.bounded(256 * MB)) {
      for (int i = 0; i < 1_000_000; i++) {
        test.roots[0] = test.record(test.roots[0]);
      }
      test.heap.collectFully();
      assertEquals(24_000_000, test.heap.usedBytes());
    }
  }

  @Test
  void edenGrowsWithSurvivalAndShrinksWithout() {
    try (TestHeap test = TestHeap.bounded(64 * MB)) {
      long initial = Vm.get(test.vm, Vm.POLL_LIMIT);
      for (int i = 0; i < 400_000; i++) {
        test.roots[0] = test.record(test.roots[0]);
        test.poll();
      }
      assertTrue(Vm.get(test.vm, Vm.POLL_LIMIT) > initial + 2 * MB);
      test.churn(200 * MB);
      assertEquals(initial, Vm.get(test.vm, Vm.POLL_LIMIT));
    }
  }

  @Test
  void aFullRememberedSetAsksForACollection() {
    try (TestHeap test = TestHeap.verified()) {
      test.roots[0] = test.record(Word.NIL);
      test.heap.collectFully();
      assertEquals(Collected.NOTHING, test.poll());
      long young = test.record(Word.TRUE);
      for (int i = 0; i < 100_000; i++) {
        test.set(test.roots[0], 0, Word.NIL);
        test.set(test.roots[0], 0, young);
      }
      assertEquals(Collected.MINOR, test.poll());
      assertEquals(Word.TRUE, TestHeap.get(TestHeap.get(test.roots[0], 0), 0));
      assertFalse(Vm.shouldStop(test.vm));
    }
  }

  @Test
  void largeObjectsStayPutAndComeBackZeroed() {
    try (TestHeap test = TestHeap.bounded(32 * MB)) {
      Random random = new Random(1);
      for (int i = 0; i < 400; i++) {
        int length = Allocation.MAX_YOUNG_SIZE + random.nextInt(MB);
        long object = test.object(TestHeap.STRING, Header.BYTES, length);
        byte[] contents = new byte[length];
        Memory.read(object + Header.BODY, contents, 0, length);
        assertTrue(Arrays.equals(new byte[length], contents));
        Memory.fill(object + Header.BODY, length, (byte) 1);
        test.roots[random.nextInt(test.roots.length)] = object;
        long[] before = test.roots.clone();
        test.poll();
        assertArrayEquals(before, test.roots);
      }
      assertTrue(test.heap.statistics().major().count() > 5);
    }
  }

  @Test
  void aRefusedAllocationChangesNothingAndBringsOnACollection() {
    try (TestHeap test = TestHeap.bounded(16 * MB)) {
      test.object(TestHeap.STRING, Header.BYTES, 6 * MB);
      long used = test.heap.usedBytes();
      assertThrows(HeapExhausted.class, () -> test.heap.allocateLarge(Long.MAX_VALUE));
      assertThrows(HeapExhausted.class, () -> test.heap.allocateLarge(11 * MB));
      assertEquals(used, test.heap.usedBytes());
      assertEquals(Collected.MAJOR, test.poll());
      assertEquals(11 * MB, Header.length(test.object(TestHeap.STRING, Header.BYTES, 11 * MB)));
    }
  }

  @Test
  void anExhaustedHeapRecovers() {
    try (TestHeap test = TestHeap.bounded(4 * MB)) {
      assertThrows(
          HeapExhausted.class,
          () -> {
            while (test.heap.usedBytes() < 5 * MB) {
              test.roots[0] = test.record(test.roots[0]);
              test.poll();
            }
          });
      assertTrue(test.heap.usedBytes() > 4 * MB);
      assertFalse(Vm.shouldStop(test.vm));
      test.roots[0] = Word.NIL;
      test.churn(16 * MB);
      assertTrue(test.heap.usedBytes() < MB);
    }
  }

  @Test
  void aStoppedHeapStaysBoundedAndClearsNothing() {
    try (TestHeap test = TestHeap.bounded(8 * MB)) {
      test.heap.setAutomatic(false);
      test.heap.registerFinalizer(test.record());
      test.roots[0] =
          test.weakTable(TestHeap.WEAK_VALUES, test.array(Header.VALUES, test.record()));
      test.churn(4 * MB);
      assertTrue(test.heap.usedBytes() > 4 * MB);
      for (int i = 0; i < 100_000; i++) {
        test.object(TestHeap.STRING, Header.BYTES, i % 1000 == 0 ? 130 << 10 : 1000);
        test.roots[1] = test.record(i % 5000 == 0 ? Word.NIL : test.roots[1]);
        test.poll();
        assertTrue(test.heap.usedBytes() < 9 * MB);
      }
      assertTrue(test.heap.statistics().major().count() > 0);
      assertFalse(test.heap.hasPendingFinalizers());
      assertNotEquals(Word.NIL, TestHeap.get(TestHeap.get(test.roots[0], 0), 0));
      test.heap.collectFully();
      assertTrue(test.heap.hasPendingFinalizers());
    }
  }

  @Test
  void aLongerPauseMeansFewerMajorCollections() {
    assertTrue(majorsAtPause(400) < majorsAtPause(150));
  }

  private static long majorsAtPause(int percent) {
    try (TestHeap test = TestHeap.bounded(1024 * MB)) {
      test.heap.setPause(percent);
      for (int i = 0; i < 100; i++) {
        test.object(TestHeap.STRING, Header.BYTES, MB);
        test.poll();
      }
      return test.heap.statistics().major().count();
    }
  }

  @Test
  void stressScansADeepeningStackInLinearTime() {
    try (TestHeap test = new TestHeap(new HeapOptions(64 * MB, 100, false))) {
      long scanned = 0;
      for (long depth = 0; depth < 16 * MB; depth += 32) {
        scanned += test.heap.poll(depth) == Collected.NOTHING ? 0 : depth;
      }
      assertTrue(scanned > 16 * MB && scanned < 8 * 16 * MB, scanned + " bytes");
    }
  }

  @Test
  void stressMovesOldObjectsAndPoisonsWhatTheyLeave() {
    try (TestHeap test = new TestHeap(new HeapOptions(64 * MB, 2, true))) {
      test.roots[0] = test.record();
      int oldMoves = 0;
      for (int i = 0; i < 50; i++) {
        long before = test.roots[0];
        assertEquals(Collected.NOTHING, test.poll());
        assertNotEquals(Collected.NOTHING, test.poll());
        if (test.roots[0] != before) {
          assertEquals(Space.POISON, (byte) Header.kind(before));
          oldMoves += Heap.isYoung(test.vm, before) ? 0 : 1;
        }
      }
      assertTrue(oldMoves >= 5);
    }
  }

  @Test
  void stacksArePooledCountedAndKeepTheirFrames() {
    GuestStack outliving;
    try (TestHeap test = TestHeap.bounded(16 * MB)) {
      GuestStack stack = test.heap.newStack(300);
      long first = stack.base();
      assertEquals(512, test.heap.usedBytes());
      assertEquals(first + 512, stack.limit());
      Layout.store(first + 8, 42);
      stack.resize(MB, 16);
      assertThrows(HeapExhausted.class, () -> stack.resize(32 * MB, 16));
      assertEquals(42, Layout.load(stack.base() + 8));
      assertEquals(MB, test.heap.usedBytes());
      stack.free();
      stack.free();
      assertEquals(0, test.heap.usedBytes());
      outliving = test.heap.newStack(512);
      assertEquals(first, outliving.base());
    }
    outliving.free();
    assertEquals(0, outliving.size());
  }

  @Test
  void stacksOfShortLivedObjectsNeedNoMajorCollection() {
    try (TestHeap test = TestHeap.bounded(16 * MB)) {
      for (int i = 0; i < 200_000; i++) {
        GuestStack stack = test.heap.newStack(512);
        test.heap.attach(
            test.record(),
            new Peer() {
              @Override
              public void release() {
                stack.free();
              }
            });
        test.poll();
      }
      assertEquals(0, test.heap.statistics().major().count());
    }
  }
}
