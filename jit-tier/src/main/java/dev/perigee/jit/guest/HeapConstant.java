package dev.perigee.jit.guest;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.HeapObject;

/**
 * How nodes and code refer to an object in the moving heap: through a weak slot. Whoever does not
 * keep the object alive by other means tests {@code alive} before each {@link #get}.
 */
public record HeapConstant(HeapObject object, Speculation alive) {
  public int slot() {
    return object.slot();
  }

  public long get(long vm) {
    return Memory.loadValue(vm, object.slot(), Region.RAW);
  }
}
