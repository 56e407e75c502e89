package dev.perigee.jit.regalloc;

/**
 * What the registers hold at one point. A live variable is in at most one of them; if it is in
 * none, or in one that is not dirty, its home holds it.
 */
final class Assignment {
  private final int[] holders;
  long occupied;
  long dirty;

  Assignment(int registerCount) {
    holders = new int[registerCount];
  }

  Assignment(Assignment original) {
    holders = original.holders.clone();
    occupied = original.occupied;
    dirty = original.dirty;
  }

  int valueIn(int register) {
    return holders[register];
  }

  boolean isFree(int register) {
    return (occupied & 1L << register) == 0;
  }

  boolean isDirty(int register) {
    return (dirty & 1L << register) != 0;
  }

  /** Negative if there is none. */
  int registerOf(int value) {
    for (long rest = occupied; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      if (holders[register] == value) {
        return register;
      }
    }
    return -1;
  }

  void put(int register, int value, boolean isDirty) {
    holders[register] = value;
    occupied |= 1L << register;
    dirty = isDirty ? dirty | 1L << register : dirty & ~(1L << register);
  }

  void free(int register) {
    occupied &= ~(1L << register);
    dirty &= ~(1L << register);
  }
}
