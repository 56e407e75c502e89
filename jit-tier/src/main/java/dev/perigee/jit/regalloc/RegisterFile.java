package dev.perigee.jit.regalloc;

/** The registers that the allocator may hand out. A set of registers is a mask of their numbers. */
public final class RegisterFile {
  final int context;
  final int scratch;
  final int count;
  private final int[] integers;
  private final int[] floats;
  private final long integerMask;
  private final long floatMask;

  /**
   * Takes each class in order of preference.
   *
   * @param context always holds the context block
   * @param scratch holds a word while a cycle of moves turns, which no move but a constant's uses
   */
  public RegisterFile(int[] integers, int[] floats, int context, int scratch) {
    this.integers = integers;
    this.floats = floats;
    this.context = context;
    this.scratch = scratch;
    integerMask = maskOf(integers);
    floatMask = maskOf(floats);
    count = Long.SIZE - Long.numberOfLeadingZeros(all());
  }

  public static long maskOf(int... registers) {
    long mask = 0;
    for (int register : registers) {
      mask |= 1L << register;
    }
    return mask;
  }

  public long all() {
    return integerMask | floatMask;
  }

  long ofClass(boolean isFloat) {
    return isFloat ? floatMask : integerMask;
  }

  /** The best of a set that is not empty and lies in one class. */
  int preferred(long set) {
    for (int register : (set & floatMask) != 0 ? floats : integers) {
      if ((set & 1L << register) != 0) {
        return register;
      }
    }
    throw new IllegalStateException("an instruction needs more registers than there are");
  }
}
