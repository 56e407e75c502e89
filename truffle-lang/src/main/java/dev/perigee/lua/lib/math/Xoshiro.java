package dev.perigee.lua.lib.math;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Roots;

/** The generator xoshiro256**, seeded and narrowed so that a seed gives Lua 5.4's sequence. */
final class Xoshiro {
  private static final int DISCARDED = 16;
  private static final int FLOAT_BITS = 53;

  private Xoshiro() {}

  static void seed(long vm, long first, long second) {
    store(vm, first, 0xFF, second, 0);
    for (int i = 0; i < DISCARDED; i++) {
      next(vm);
    }
  }

  static long next(long vm) {
    long a = load(vm, 0);
    long b = load(vm, 1);
    long c = load(vm, 2) ^ a;
    long d = load(vm, 3) ^ b;
    store(vm, a ^ d, b ^ c, c ^ b << 17, Long.rotateLeft(d, 45));
    return Long.rotateLeft(b * 5, 7) * 9;
  }

  /** In [0, 1). */
  static double nextFloat(long vm) {
    return (next(vm) >>> Long.SIZE - FLOAT_BITS) * 0x1p-53;
  }

  /** From 0 to {@code limit} inclusive, unsigned. Drawing again, not dividing, avoids any bias. */
  static long nextUpTo(long vm, long limit) {
    long mask = limit == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(limit);
    long value;
    do {
      value = next(vm) & mask;
    } while (Word.below(limit, value));
    return value;
  }

  private static long load(long vm, int index) {
    return Memory.loadLong(vm, offsetOf(index), Regions.ROOT);
  }

  private static void store(long vm, long a, long b, long c, long d) {
    Memory.storeLong(vm, offsetOf(0), a, Regions.ROOT);
    Memory.storeLong(vm, offsetOf(1), b, Regions.ROOT);
    Memory.storeLong(vm, offsetOf(2), c, Regions.ROOT);
    Memory.storeLong(vm, offsetOf(3), d, Regions.ROOT);
  }

  private static int offsetOf(int index) {
    return Roots.RANDOM_STATE + index * Long.BYTES;
  }
}
