package dev.perigee.gc.stack;

/** Where guest stacks get their memory. Sizes are powers of two; contents are unspecified. */
public interface StackMemory {
  int MIN_BYTES = 64;

  long allocate(long bytes);

  void free(long address, long bytes);
}
