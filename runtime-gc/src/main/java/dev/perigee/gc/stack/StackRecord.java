package dev.perigee.gc.stack;

import dev.perigee.gc.memory.Vm;

/**
 * Raw memory through which compiled code switches to a stack without Java's help. A switch is a
 * call that returns on another stack: the caller's frame waits here, and the frame that waits in
 * the record at {@link Vm#NEXT_STACK} returns the arguments as its results.
 */
public final class StackRecord {
  /** The frame that waits, or 0 if only Java may switch to this stack. */
  public static final int FRAME = 0;

  /** The stack's {@link Vm#STACK_LIMIT}. */
  public static final int LIMIT = 8;

  /** From here on the record is the language's. */
  public static final int LANGUAGE_FIELDS = 16;

  private StackRecord() {}
}
