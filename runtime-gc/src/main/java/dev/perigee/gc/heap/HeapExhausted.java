package dev.perigee.gc.heap;

/** The heap is at its bound. It stays usable. */
public final class HeapExhausted extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final long refusedBytes;

  public HeapExhausted() {
    this(0);
  }

  HeapExhausted(long refusedBytes) {
    super("not enough memory", null, false, false);
    this.refusedBytes = refusedBytes;
  }

  /** The size of a large object that might fit after a full collection, or else 0. */
  public long refusedBytes() {
    return refusedBytes;
  }
}
