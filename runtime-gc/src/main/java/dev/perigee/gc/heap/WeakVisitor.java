package dev.perigee.gc.heap;

/**
 * Receives the weak parts of a container. A holder is the container itself or an array that only it
 * owns; runs do not overlap, and everything outside them is strong.
 */
public interface WeakVisitor {
  /** A run of {@code count} values; dead ones become nil. */
  void weakValues(long holder, int firstOffset, long count);

  /**
   * A run of {@code count} entries, each a key and then a value. The value of a dead entry becomes
   * nil, and a dead key {@link Heap#DEAD_KEY}.
   */
  void weakPairs(long holder, int firstOffset, long count, boolean weakKeys, boolean weakValues);
}
