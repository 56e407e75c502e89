package dev.perigee.jit.guest;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;

/**
 * The list through which all arguments and results pass. Compiled guest code keeps the count and
 * the values at constant indices in SSA form; helpers see memory.
 */
public final class Transfer {
  private Transfer() {}

  public static long count(long vm) {
    return Memory.loadLong(vm, Vm.TRANSFER_COUNT, Region.TRANSFER);
  }

  public static void setCount(long vm, long count) {
    Memory.storeLong(vm, Vm.TRANSFER_COUNT, count, Region.TRANSFER);
  }

  /** Junk at or past the count. */
  public static long get(long vm, long index) {
    return Memory.loadValue(vm, Vm.TRANSFER + index * Long.BYTES, Region.TRANSFER);
  }

  public static void set(long vm, long index, long word) {
    Memory.initValue(vm, Vm.TRANSFER + index * Long.BYTES, word, Region.TRANSFER);
  }
}
