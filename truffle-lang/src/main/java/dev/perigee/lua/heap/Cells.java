package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;

/** The homes of captured variables. */
public final class Cells {
  private static final int VALUE = 8;
  private static final int WORDS = 2;

  private Cells() {}

  public static long of(long vm, long value) {
    long cell = Allocation.bump(vm, WORDS * Long.BYTES);
    Allocation.initHeader(cell, Kind.INTERNAL, Header.CELL, WORDS, 0);
    Memory.initValue(cell, VALUE, value, Regions.CELL);
    return cell;
  }

  public static long get(long cell) {
    return Memory.loadValue(cell, VALUE, Regions.CELL);
  }

  /** The caller sees to what is speculated about the variable. */
  public static void set(long vm, long cell, long value) {
    Memory.storeValue(vm, cell, VALUE, value, Regions.CELL);
  }

  /** As {@link Values#identity}. */
  public static long identity(long vm, long cell) {
    return Values.identityAt(vm, cell, Header.DESCRIPTOR);
  }
}
