package dev.perigee.gc.heap;

import java.util.function.LongUnaryOperator;

/**
 * What the collector asks of the language. No method here may allocate in the heap.
 *
 * <p>An operator takes any word. Within one pass, each root goes through it exactly once, so a word
 * that a {@link Peer} updates is not also a root of a full pass. Read an object only at the address
 * that the operator returned.
 */
public interface HeapClient {
  /**
   * Replaces each root by what {@code relocate} returns. A major collection makes three passes: one
   * that is not full and leaves nothing young, a full one to mark, and a full one to update.
   *
   * @param full if false, roots known to hold no young reference may be skipped
   */
  void updateRoots(LongUnaryOperator relocate, boolean full);

  /**
   * The same for roots that keep nothing alive. {@code survivor} returns {@link Word#NONE} for an
   * object that is dead and not resurrected; it does so only in passes during which the {@link
   * Header#HASH} of every object can still be read at its former address.
   */
  void updateWeakRoots(LongUnaryOperator survivor, boolean full);

  /** Names the weak parts of an object given to {@link Heap#registerWeak}; none makes it strong. */
  default void describeWeak(long object, WeakVisitor visitor) {}

  /**
   * Whether a described object that was never given to {@link Heap#registerWeak} has since become a
   * weak container. Major collections ask this of every such object, so it must be quick.
   */
  default boolean hasBecomeWeak(long object) {
    return false;
  }

  /** Whether weak containers hold this object strongly, as they would a number. */
  default boolean isValueLike(long object) {
    return false;
  }
}
