package dev.perigee.gc.stack;

/** Where guest stacks get their memory. Sizes are powers of two; contents are unspecified. */
public interface StackMemory {
  int MIN_BYTES = 64;

  long allocate(long bytes);

  /** The same, even past the heap's bound: for memory that replaces other memory. */
  default long allocateAnyway(long bytes) {
    return allocate(bytes);
  }

  void free(long address, long bytes);
}
