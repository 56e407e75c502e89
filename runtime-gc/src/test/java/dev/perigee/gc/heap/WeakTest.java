package dev.perigee.gc.heap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Weak containers, finalizers, weak slots and peers. */
class WeakTest {
  private final TestHeap test = TestHeap.verified();
  private final Heap heap = test.heap;
  private final long[] roots = test.roots;

  @AfterEach
  void close() {
    test.close();
  }

  private long entry(int root, int index) {
    return TestHeap.get(TestHeap.get(roots[root], 0), index);
  }

  @Test
  void valuesGoBeforeResurrectionAndKeysAfter() {
    long object = test.record();
    heap.registerFinalizer(object);
    roots[0] = test.weakTable(TestHeap.WEAK_VALUES, test.array(Header.VALUES, object));
    roots[1] = test.weakTable(TestHeap.WEAK_KEYS, test.array(Header.PAIRS, object, Word.TRUE));
    heap.collectYoung();
    assertTrue(Layout.isObject(entry(0, 0)));
    assertFalse(heap.hasPendingFinalizers());

    heap.collectFully();
    assertEquals(Word.NIL, entry(0, 0));
    assertEquals(heap.nextToFinalize(), entry(1, 0));
    assertEquals(Word.TRUE, entry(1, 1));

    heap.collectFully();
    assertEquals(Heap.DEAD_KEY, entry(1, 0));
    assertEquals(Word.NIL, entry(1, 1));
    assertTrue(Word.isToken(Heap.DEAD_KEY));
  }

  @Test
  void stringsStayUnlessTheirValueIsNil() {
    long kept = test.object(TestHeap.STRING, Header.BYTES, 3);
    long dropped = test.object(TestHeap.STRING, Header.BYTES, 3);
    long pairs = test.array(Header.PAIRS, kept, kept, dropped, Word.NIL);
    roots[0] = test.weakTable(TestHeap.WEAK_BOTH, pairs);
    heap.collectFully();
    assertEquals(TestHeap.STRING, Header.kind(entry(0, 0)));
    assertEquals(entry(0, 0), entry(0, 1));
    assertEquals(Heap.DEAD_KEY, entry(0, 2));
  }

  @Test
  void arrayInAFrameStaysWeak() {
    long array = test.array(Header.VALUES, test.record());
    roots[0] = array;
    roots[1] = test.record(test.weakTable(TestHeap.WEAK_VALUES, array));
    roots[2] = array;
    heap.collectFully();
    assertEquals(Word.NIL, TestHeap.get(roots[0], 0));
  }

  @Test
  void longEphemeronChainInTheWorstOrder() {
    int links = 100_000;
    long pairs = test.object(TestHeap.PLAIN, Header.PAIRS, 2 * links);
    long key = Word.TRUE;
    for (int i = 0; i < links; i++) {
      test.set(pairs, 2 * i + 1, key);
      key = test.record();
      test.set(pairs, 2 * i, key);
    }
    roots[0] = test.weakTable(TestHeap.WEAK_KEYS, pairs);
    roots[1] = key;
    heap.collectFully();
    assertEquals(Word.TRUE, entry(0, 1));
    roots[1] = Word.NIL;
    heap.collectFully();
    assertEquals(Heap.sizeOf(pairs) + Heap.sizeOf(roots[0]), heap.usedBytes());
  }

  @Test
  void finalizersComeLatestFirstAndOnce() {
    for (long word : new long[] {Word.NIL, Word.FALSE, Word.TRUE}) {
      roots[0] = test.record(word);
      heap.registerFinalizer(roots[0]);
      heap.registerFinalizer(roots[0]);
    }
    heap.collectFully();
    assertEquals(Word.FALSE, TestHeap.get(heap.nextToFinalize(), 0));
    heap.registerFinalizer(test.record(Word.ofSmallInteger(7)));
    heap.finalizeAll();
    heap.collectYoung();
    assertEquals(Word.NIL, TestHeap.get(heap.nextToFinalize(), 0));
    assertEquals(Word.ofSmallInteger(7), TestHeap.get(heap.nextToFinalize(), 0));
    assertEquals(roots[0], heap.nextToFinalize());
    assertEquals(Word.NONE, heap.nextToFinalize());
  }

  @Test
  void deadSlotsAreReusedOnlyAfterAllCallbacks() {
    Slots slots = heap.slots();
    List<Integer> dying = new ArrayList<>();
    List<Integer> taken = new ArrayList<>();
    Runnable onDeath =
        () -> {
          dying.forEach(slot -> assertEquals(Word.NONE, slots.get(slot)));
          dying.forEach(slots::free);
          taken.add(slots.strong(Word.TRUE));
        };
    dying.add(slots.weak(test.record(), onDeath));
    dying.add(slots.weak(test.record(), onDeath));
    slots.free(slots.weak(test.record(), onDeath));
    heap.collectYoung();
    assertEquals(List.of(), taken);
    heap.collectFully();
    assertEquals(2, taken.size());
    assertTrue(Collections.disjoint(dying, taken));
    assertTrue(dying.contains(slots.strong(Word.NIL)));
  }

  @Test
  void peersAreReleasedOnce() {
    TestHeap.Stack young = test.attachStack(test.record());
    roots[0] = test.record();
    TestHeap.Stack lasting = test.attachStack(roots[0]);
    heap.collectYoung();
    assertEquals(1, young.releases);
    heap.collectFully();
    assertEquals(0, lasting.releases);
    heap.close();
    heap.close();
    assertEquals(1, young.releases);
    assertEquals(1, lasting.releases);
  }

  @Test
  void shortLivedGarbageStillReachesFinalizersAndWeakEntries() {
    heap.registerFinalizer(test.record());
    test.churn(8 << 20);
    assertNotEquals(Word.NONE, heap.nextToFinalize());
    roots[0] = test.weakTable(TestHeap.WEAK_VALUES, test.array(Header.VALUES, test.record()));
    test.churn(8 << 20);
    assertEquals(Word.NIL, entry(0, 0));
  }

  @Test
  void idleMajorCollectionsGetRarer() {
    roots[0] = test.record();
    heap.registerFinalizer(roots[0]);
    test.churn(128 << 20);
    long majors = heap.statistics().major().count();
    assertTrue(majors >= 3 && majors <= 6, "majors: " + majors);
  }
}
