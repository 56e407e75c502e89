package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;

/** Function values, builtins too: the slot of their code as the descriptor, then their cells. */
public final class Closures {
  private Closures() {}

  /** The caller follows with {@link #initCell} for each cell. */
  public static long allocate(long vm, int function, int cellCount, boolean builtin) {
    long closure = Allocation.bump(vm, Vectors.offsetOf(cellCount));
    Allocation.initHeader(
        closure, Kind.FUNCTION, Header.VALUES | Header.DESCRIBED, builtin ? 1 : 0, function);
    Memory.storeInt(closure, Header.HASH, 0, Regions.IDENTITY);
    Memory.storeInt(closure, Header.LENGTH, cellCount, Region.FIXED);
    return closure;
  }

  public static void initCell(long closure, int index, long cell) {
    Memory.initValue(closure, Vectors.offsetOf(index), cell, Region.FIXED);
  }

  /** Any object has a descriptor, and only a closure's can be the slot of a function. */
  public static long function(long closure) {
    return Memory.loadInt(closure, Header.DESCRIPTOR, Region.FIXED);
  }

  /** Kept in the size byte, which this format has no use for. */
  public static boolean isBuiltin(long closure) {
    return Memory.loadByte(closure, Header.WORDS, Region.FIXED) != 0;
  }

  public static int cellCount(long closure) {
    return (int) Header.length(closure);
  }

  public static long cell(long closure, int index) {
    return Vectors.get(closure, index, Region.FIXED);
  }

  /** Compiled code takes cells to be fixed, so none of it may be waiting on any stack. */
  public static void replaceCell(long vm, long closure, int index, long cell) {
    Vectors.set(vm, closure, index, cell, Region.FIXED);
  }
}
