package dev.perigee.gc.heap;

/**
 * How a heap is set up.
 *
 * @param maxBytes the bound on {@link Heap#usedBytes}; more than {@link #LARGEST_HEAP} means that
 * @param stressInterval if positive, every so many polls move objects and poison what they vacate
 * @param verify whether to check the whole heap before and after each collection
 */
public record HeapOptions(long maxBytes, int stressInterval, boolean verify) {
  /** A heap reserves about ten times its bound in address space, so the bound must be finite. */
  public static final long LARGEST_HEAP = 128L << 30;

  public HeapOptions {
    if (maxBytes <= 0 || stressInterval < 0) {
      throw new IllegalArgumentException(
          "the heap size must be positive and the stress interval not negative");
    }
    maxBytes = Math.min(maxBytes, LARGEST_HEAP);
  }

  boolean stressed() {
    return stressInterval > 0;
  }
}
