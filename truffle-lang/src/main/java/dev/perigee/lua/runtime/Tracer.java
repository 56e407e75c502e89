package dev.perigee.lua.runtime;

/**
 * A coroutine's debug hook. While one is set, the coroutine runs only in the interpreter, and all
 * its frames are interpreted. Each method sees the frame in question on top of the stack, may call
 * {@link Interpreter#call} with {@code Link.BEFORE_INSTRUCTION}, and must leave the transfer area
 * as it found it.
 */
public interface Tracer {
  /** A script function has run its instruction 0, or a builtin is about to. */
  void onCall();

  /** The frame is about to be popped, and its results are in the transfer area. */
  void onReturn();

  /** A script function is about to run the top frame's pc, and ran {@code previousPc} before it. */
  void onInstruction(int previousPc);
}
