package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.Regions;

/**
 * Working memory in the context block. It keeps its contents only until Lua code or another library
 * next runs.
 */
final class Scratch {
  /** The work done since the last look for an interruption. Any value will do. */
  static final int WORK = Vm.LANGUAGE_TABLES + (256 << 10);

  /** Two words of a helper's result beyond the one that it returns. */
  static final int RESULTS = WORK + Long.BYTES;

  /** From here on, it is for whichever function is running. */
  static final int STATE = RESULTS + 2 * Long.BYTES;

  private Scratch() {}

  static long get(long vm, long offset) {
    return Memory.loadLong(vm, offset, Regions.BYTES);
  }

  static void set(long vm, long offset, long value) {
    Memory.storeLong(vm, offset, value, Regions.BYTES);
  }

  /** One of the {@link #RESULTS}. A node reads it through a call, which stays in order. */
  @Helper
  @Pure
  static long result(long vm, long index) {
    return get(vm, RESULTS + index * Long.BYTES);
  }

  static void setResult(long vm, long index, long value) {
    set(vm, RESULTS + index * Long.BYTES, value);
  }
}
