package dev.perigee.gc.memory;

/**
 * Bump allocation of young objects. It never collects and never fails: it runs past the poll limit
 * into reserved space, and the next poll collects. The caller fills every value of the new object
 * before then.
 */
public final class Allocation {
  /** Anything larger goes to the heap's large-object space, where it is old from the start. */
  public static final int MAX_YOUNG_SIZE = 128 << 10;

  /** Eden is this large, and starts well above the context block. */
  public static final long YOUNG_RESERVE = 4L << 30;

  private Allocation() {}

  /** Takes a multiple of eight bytes, at least 16 and at most {@link #MAX_YOUNG_SIZE}. */
  public static long bump(long vm, long bytes) {
    long object = Vm.get(vm, Vm.ALLOCATION_TOP);
    Vm.set(vm, Vm.ALLOCATION_TOP, object + bytes);
    return object;
  }

  /** Whether gigabytes have been allocated with no poll, so that the reserve is about to end. */
  public static boolean isFarPastLimit(long vm) {
    return Vm.get(vm, Vm.ALLOCATION_TOP) - vm > YOUNG_RESERVE;
  }

  /** A record with no flags and no descriptor. */
  public static long record(long vm, int kind, int words) {
    long object = bump(vm, (long) words * Long.BYTES);
    initHeader(object, kind, Header.RECORD, words, 0);
    return object;
  }

  /** Writes the first word of an object whose flags are zero and whose header never changes. */
  public static void initHeader(long object, int kind, int format, int words, long descriptor) {
    Memory.storeByte(object, Header.KIND, kind, Region.FIXED);
    Memory.storeByte(object, Header.FLAGS, 0, Region.FIXED);
    Memory.storeByte(object, Header.FORMAT, format, Region.FIXED);
    Memory.storeByte(object, Header.WORDS, words, Region.FIXED);
    Memory.storeInt(object, Header.DESCRIPTOR, descriptor, Region.FIXED);
  }
}
