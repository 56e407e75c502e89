package dev.perigee.gc.heap;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The open heaps by index. It is the one shared state: an address must lead to its heap. */
final class Registry {
  private volatile @Nullable Heap[] heaps = new Heap[4];
  private final BitSet taken = new BitSet();

  synchronized int add(Heap heap) {
    int index = taken.nextClearBit(0);
    taken.set(index);
    @Nullable Heap[] updated = index < heaps.length ? heaps : Arrays.copyOf(heaps, index * 2);
    updated[index] = heap;
    heaps = updated;
    return index;
  }

  synchronized void remove(int index) {
    heaps[index] = null;
    taken.clear(index);
  }

  Heap get(int index) {
    Heap heap = heaps[index];
    if (heap == null) {
      throw new IllegalStateException("the heap is closed");
    }
    return heap;
  }
}
