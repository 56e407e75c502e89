package dev.perigee.jit.code;

/** Why native code came back to Java. */
public enum Exit {
  /**
   * A function that has no code, or no room for its frame, is called. Its frame has its link; the
   * callee and the arguments are in the context block.
   */
  CALL,
  /**
   * The frame has returned to an interpreted caller, or to one that is marked for deoptimization.
   * The results are in the transfer area.
   */
  RETURN,
  /** The frame waits at a poll, with everything live saved in it. */
  POLL,
  /** A guard failed in the frame. */
  DEOPTIMIZE,
  /** The frame, or a helper that it called, wants a Java routine run. */
  JAVA
}
