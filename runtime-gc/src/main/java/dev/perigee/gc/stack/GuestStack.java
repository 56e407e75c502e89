package dev.perigee.gc.stack;

import dev.perigee.gc.memory.Memory;

/** Growable raw memory for frames. Its size is rounded up to a power of two; it is not zeroed. */
public final class GuestStack {
  private final StackMemory memory;
  private long base;
  private long size;

  public GuestStack(StackMemory memory, int initialBytes) {
    this(memory, initialBytes, true);
  }

  public GuestStack(StackMemory memory, int initialBytes, boolean refusable) {
    this.memory = memory;
    size = roundUp(initialBytes);
    base = refusable ? memory.allocate(size) : memory.allocateAnyway(size);
  }

  public long base() {
    return base;
  }

  /** The first address past the stack. */
  public long limit() {
    return base + size;
  }

  public long size() {
    return size;
  }

  /** Moves the first {@code usedBytes} to a new place. If there is no room, nothing changes. */
  public void resize(long newBytes, long usedBytes) {
    long newSize = roundUp(newBytes);
    if (usedBytes > Math.min(size, newSize)) {
      throw new IllegalArgumentException("the frames in use do not fit");
    }
    long newBase = newSize < size ? memory.allocateAnyway(newSize) : memory.allocate(newSize);
    Memory.copy(base, newBase, usedBytes);
    free();
    base = newBase;
    size = newSize;
  }

  /** Leaves the stack with size zero. Freeing it again does nothing. */
  public void free() {
    if (size != 0) {
      memory.free(base, size);
      base = 0;
      size = 0;
    }
  }

  private static long roundUp(long bytes) {
    return Long.highestOneBit(Math.clamp(bytes, StackMemory.MIN_BYTES, 1L << 62) - 1) << 1;
  }
}
