package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.stack.StackMemory;

/** Guest stacks, with a free list for each power of two that runs through the free stacks. */
final class StackPool implements StackMemory {
  private final Heap heap;
  private final Space space;
  private final long[] freeLists = new long[Long.SIZE];

  StackPool(Heap heap, Space space) {
    this.heap = heap;
    this.space = space;
  }

  @Override
  public long allocate(long bytes) {
    if (isLarge(bytes)) {
      heap.requireRoom(bytes, false);
    }
    return allocateAnyway(bytes);
  }

  @Override
  public long allocateAnyway(long bytes) {
    int sizeClass = Long.numberOfTrailingZeros(bytes);
    long address = freeLists[sizeClass];
    if (address != 0) {
      freeLists[sizeClass] = Layout.load(address);
    } else {
      address = isLarge(bytes) ? Pages.alignUp(space.top, Pages.PAGE) : space.top;
      if (bytes > space.end - address) {
        throw new HeapExhausted();
      }
      space.top = address + bytes;
    }
    heap.addExternalBytes(bytes);
    return address;
  }

  @Override
  public void free(long address, long bytes) {
    if (heap.isClosed()) {
      return;
    }
    if (isLarge(bytes)) {
      Pages.release(address + Pages.PAGE, bytes - Pages.PAGE);
    }
    int sizeClass = Long.numberOfTrailingZeros(bytes);
    Layout.store(address, freeLists[sizeClass]);
    freeLists[sizeClass] = address;
    heap.addExternalBytes(-bytes);
  }

  private static boolean isLarge(long bytes) {
    return bytes > Allocation.MAX_YOUNG_SIZE;
  }
}
