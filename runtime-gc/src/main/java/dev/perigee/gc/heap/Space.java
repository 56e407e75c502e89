package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Memory;

/** A part of the reservation that is filled from {@link #start} up to {@link #top}. */
final class Space {
  /** As a header, this has a format that does not exist. */
  static final byte POISON = (byte) 0xDE;

  final long start;
  final long end;
  long top;

  /** No page above this and {@link #top} is committed. */
  private long touched;

  Space(long start, long capacity) {
    this.start = start;
    end = start + capacity;
    top = start;
    touched = start;
  }

  long used() {
    return top - start;
  }

  /** Moves the top, and keeps the pages above it committed. */
  void setTop(long newTop) {
    touched = Math.max(touched, top);
    top = newTop;
  }

  /** Lowers the top and gives back the pages that lie more than {@code spareBytes} above it. */
  void shrinkTo(long newTop, long spareBytes) {
    setTop(newTop);
    long kept = Pages.alignUp(newTop + spareBytes + Pages.PAGE, Pages.HUGE_PAGE);
    if (touched > kept) {
      Pages.release(kept, Pages.alignUp(touched, Pages.HUGE_PAGE) - kept);
      touched = kept;
    }
  }

  void poisonFrom(long address) {
    Memory.fill(address, top - address, POISON);
  }

  /** Asks for huge pages, except at the start, which is all that a small program touches. */
  void preferHugePagesAfter(long bytes) {
    Pages.preferHuge(start + bytes, end - start - bytes);
  }
}
