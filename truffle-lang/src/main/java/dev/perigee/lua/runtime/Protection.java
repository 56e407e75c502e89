package dev.perigee.lua.runtime;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.heap.Roots;

/**
 * The frame of a builtin that catches errors. Once it is armed, an error above it unwinds to it,
 * lands in {@link #ERROR}, and goes on at instruction {@link #RECOVERY}.
 */
public final class Protection {
  /** The message handler, or nil. */
  public static final int HANDLER = 1;

  /** The list of values to close, as it was; recovery closes those added since. */
  public static final int TO_CLOSE = 2;

  /** The saved {@link Nesting}; nil until the frame is armed. */
  public static final int NESTING = 3;

  public static final int ERROR = 4;

  /** True once there is an error, which may itself be nil. */
  public static final int FAILED = 5;

  public static final int REGISTER_COUNT = 6;

  public static final int RECOVERY = 1;

  private Protection() {}

  public static void arm(long vm, long frame, long handler) {
    Frame.set(frame, HANDLER, handler);
    Frame.set(frame, TO_CLOSE, Roots.get(vm, Roots.TO_CLOSE));
    Frame.set(frame, NESTING, Nesting.save(vm));
  }

  static void land(long vm, long frame, long error) {
    Frame.set(frame, ERROR, error);
    Frame.set(frame, FAILED, Word.TRUE);
    Nesting.unwindTo(vm, Frame.get(frame, NESTING));
  }
}
