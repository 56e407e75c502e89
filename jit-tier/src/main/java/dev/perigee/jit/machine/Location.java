package dev.perigee.jit.machine;

import dev.perigee.jit.code.ExitArea;

/** Where a value is, as one number: a register's own, or one that stands for the value's home. */
public final class Location {
  /** Of an output that nothing reads. */
  public static final int NOWHERE = -1;

  /** Memory that holds a vector while a cycle of moves turns. No register has this number. */
  public static final int VECTOR_SCRATCH = ExitArea.MAX_REGISTERS - 1;

  private static final int FIRST_HOME = ExitArea.MAX_REGISTERS;

  private Location() {}

  public static int homeOf(int value) {
    return FIRST_HOME + value;
  }

  public static boolean isHome(int location) {
    return location >= FIRST_HOME;
  }

  /** The value whose home this is. */
  public static int resident(int home) {
    return home - FIRST_HOME;
  }
}
