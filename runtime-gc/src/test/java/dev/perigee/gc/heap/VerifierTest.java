package dev.perigee.gc.heap;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each test plants one fault, which the next collection must report. */
class VerifierTest {
  private final TestHeap test = new TestHeap(new HeapOptions(1 << 30, 1000, true));

  @AfterEach
  void close() {
    test.close();
  }

  private void assertReports(String fault) {
    String message = assertThrows(AssertionError.class, test.heap::collectFully).getMessage();
    assertTrue(message.contains(fault), message);
  }

  private long oldObject(long object) {
    test.roots[0] = object;
    test.heap.collectFully();
    return test.roots[0];
  }

  @Test
  void storeWithoutBarrier() {
    Layout.store(oldObject(test.record(Word.NIL)) + Header.BODY, test.record());
    assertReports("not remembered");
  }

  @Test
  void barrierOnRawWord() {
    test.set(oldObject(test.array(Header.RAW_WORDS, 0)), 0, test.record());
    assertReports("not a value of an old object");
  }

  @Test
  void pointerIntoObject() {
    test.record(test.record(Word.NIL) + Long.BYTES);
    assertReports("is not an object, at offset 16");
  }

  @Test
  void referenceKeptAcrossCollection() {
    test.record();
    long stale = test.record();
    test.heap.collectYoung();
    test.roots[0] = stale;
    assertReports("stale");
  }

  @Test
  void staleSlot() {
    test.heap.slots().strong(test.record() + Header.BODY);
    assertReports("stale");
  }

  @Test
  void unknownFormat() {
    Memory.storeByte(test.record(), Header.FORMAT, 6, Region.RAW);
    assertReports("bad header");
  }

  @Test
  void headerNeverWritten() {
    Allocation.bump(test.vm, 32);
    assertReports("bad header");
  }

  @Test
  void lengthPastTheSpace() {
    Memory.storeInt(test.array(Header.VALUES), Header.LENGTH, 9, Region.RAW);
    assertReports("bad header");
  }

  @Test
  void largeObjectOfAnotherSize() {
    long array = test.object(TestHeap.PLAIN, Header.VALUES, 20_000);
    Memory.storeInt(array, Header.LENGTH, 19_999, Region.RAW);
    assertReports("disagree");
  }

  @Test
  void descriptorThatIsNoSlot() {
    TestHeap.describe(test.record(), 12);
    assertReports("not a slot");
  }

  @Test
  void rootVisitedTwice() {
    test.roots[0] = test.record();
    test.heap.attach(
        test.roots[0],
        new Peer() {
          @Override
          public void updateReferences(LongUnaryOperator relocate) {
            test.roots[1] = relocate.applyAsLong(test.roots[1]);
          }
        });
    test.roots[1] = test.record();
    assertReports("visited twice");
  }
}
