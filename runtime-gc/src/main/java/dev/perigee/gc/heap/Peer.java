package dev.perigee.gc.heap;

import java.util.function.LongUnaryOperator;

/** A Java object that lives as long as a heap object. */
public interface Peer {
  /**
   * Called in major collections, if the object is live: once to mark and once to update, under the
   * rules of {@link HeapClient}. In minor ones, the peer's young references must be client roots.
   */
  default void updateReferences(LongUnaryOperator relocate) {}

  /** Called once, after the collection in which the object died or when the heap closes. */
  default void release() {}
}
