package dev.perigee.jit.code;

import org.jspecify.annotations.Nullable;

/** Lets another thread find out which instruction a context's thread is running. */
public interface Probe {
  /**
   * Where the thread was.
   *
   * @param caller if the address is in a helper or a stub: the guest code that it returns to
   */
  record Reading(long address, long caller) {}

  /** Interrupts the thread for a moment. Null if it does not answer. One caller at a time. */
  @Nullable Reading read();
}
