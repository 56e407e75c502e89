package dev.perigee.gc.stack;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;

/**
 * A frame on a guest stack. Stacks grow upward, a callee's frame starts where its caller's ends,
 * and nothing on a stack points into it.
 *
 * <pre>
 * 0   where a compiled caller goes on; for an interpreted one, zero or a stub
 * 8   bit 0: the frame was reused by a tail call; above it, what Java knows of the caller
 * 16  the registers of an interpreted frame, or the spill slots of a compiled one
 * </pre>
 */
public final class Frame {
  public static final int RETURN_ADDRESS = 0;
  public static final int CALLER = 8;
  public static final int BODY = 16;

  public static final long TAIL_CALLED = 1;

  private Frame() {}

  public static long get(long frame, int register) {
    return Memory.loadValue(frame, offsetOf(register), Region.RAW);
  }

  public static void set(long frame, int register, long word) {
    Memory.initValue(frame, offsetOf(register), word, Region.RAW);
  }

  public static int offsetOf(int register) {
    return BODY + register * Long.BYTES;
  }
}
