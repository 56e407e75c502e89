package dev.perigee.jit.ir;

/**
 * A part of the runtime that compiled code calls. It is no safepoint and runs no guest code, and it
 * may allocate.
 */
public interface Routine {
  String name();

  /** The set of regions that it may write; if there are none, an unused call is dropped. */
  long writes();

  /** A helper compiled to machine code, shared by all contexts. */
  interface Native extends Routine {
    /** Known once it is compiled, which is before any caller but itself is. */
    long address();
  }

  /** A Java method, reached by leaving native code. */
  interface Java extends Routine {
    /** Takes and returns raw bits; may throw. */
    long invoke(long[] arguments);
  }
}
