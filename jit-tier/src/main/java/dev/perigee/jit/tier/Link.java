package dev.perigee.jit.tier;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.GuestFunction;

/**
 * The {@link Frame#CALLER} word. Under an interpreted caller it holds flags, the caller's pc and
 * its function. Under a compiled one it holds only the tail-call bit, until the caller is marked
 * for deoptimization; then the true return address moves here.
 */
public final class Link {
  /** Java made this call, and gets control back when it returns. */
  public static final int FROM_JAVA = 2;

  /** The caller has not started its instruction, so it still needs the operands. */
  public static final int BEFORE_INSTRUCTION = 4;

  /** The first of five flags that are the language's. */
  public static final int FIRST_LANGUAGE_FLAG = 8;

  private static final int PC_SHIFT = 8;
  private static final int FUNCTION_SHIFT = 36;

  private Link() {}

  static long read(long frame) {
    return Memory.loadLong(frame, Frame.CALLER, Region.RAW);
  }

  static void write(long frame, long link) {
    Memory.storeLong(frame, Frame.CALLER, link, Region.RAW);
  }

  static long returnAddress(long frame) {
    return Memory.loadLong(frame, Frame.RETURN_ADDRESS, Region.RAW);
  }

  static void setReturnAddress(long frame, long address) {
    Memory.storeLong(frame, Frame.RETURN_ADDRESS, address, Region.RAW);
  }

  static long to(GuestFunction caller, int pc, int flags) {
    return (long) (caller.slot() / Vm.SLOT_SIZE) << FUNCTION_SHIFT | (long) pc << PC_SHIFT | flags;
  }

  static int flags(long link) {
    return (int) link & (1 << PC_SHIFT) - 1;
  }

  static int pc(long link) {
    return (int) (link >>> PC_SHIFT) & (1 << FUNCTION_SHIFT - PC_SHIFT) - 1;
  }

  static int function(long link) {
    return (int) (link >>> FUNCTION_SHIFT) * Vm.SLOT_SIZE;
  }

  static long withReturnAddress(long link, long address) {
    return address << PC_SHIFT | link & Frame.TAIL_CALLED;
  }

  static long savedReturnAddress(long link) {
    return link >>> PC_SHIFT;
  }
}
