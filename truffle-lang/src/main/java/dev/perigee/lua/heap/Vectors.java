package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;

/** Internal arrays of words, of which array parts, hash parts and vararg lists are made. */
public final class Vectors {
  private Vectors() {}

  /** A vector whose words the caller fills, behind the barrier since it may be old. */
  public static long allocate(long vm, int format, long length) {
    long vector = allocateBytes(vm, offsetOf(length));
    Allocation.initHeader(vector, Kind.INTERNAL, format, 0, 0);
    Memory.storeInt(vector, Header.HASH, 0, Regions.HASH);
    Memory.storeInt(vector, Header.LENGTH, length, Region.FIXED);
    return vector;
  }

  public static long ofNils(long vm, int format, long length, Region region) {
    long vector = allocate(vm, format, length);
    fillWithNil(vector, 0, length, region);
    return vector;
  }

  static void fillWithNil(long vector, long from, long to, Region region) {
    for (long i = from; i < to; i++) {
      Memory.initValue(vector, offsetOf(i), Word.NIL, region);
    }
  }

  /** A longer copy of a vector of values, padded with nil. */
  static long grown(long vm, long vector, long used, long length, Region region) {
    long copy = allocate(vm, Header.VALUES, length);
    if (offsetOf(length) <= Allocation.MAX_YOUNG_SIZE) {
      for (long i = 0; i < used; i++) {
        Memory.initValue(copy, offsetOf(i), get(vector, i, region), region);
      }
    } else {
      for (long i = 0; i < used; i++) {
        set(vm, copy, i, get(vector, i, region), region);
      }
    }
    fillWithNil(copy, used, length, region);
    return copy;
  }

  public static long offsetOf(long index) {
    return Header.BODY + index * Long.BYTES;
  }

  public static long get(long vector, long index, Region region) {
    return Memory.loadValue(vector, offsetOf(index), region);
  }

  public static void set(long vm, long vector, long index, long value, Region region) {
    Memory.storeValue(vm, vector, offsetOf(index), value, region);
  }

  static long allocateBytes(long vm, long bytes) {
    if (bytes <= Allocation.MAX_YOUNG_SIZE) {
      if (!Control.isConstant(bytes) && Allocation.isFarPastLimit(vm)) {
        Control.unlikely();
        failToCollect();
      }
      return Allocation.bump(vm, bytes);
    }
    Control.unlikely();
    return allocateLarge(vm, bytes);
  }

  @TruffleBoundary
  @Pure
  private static void failToCollect() {
    throw new HeapExhausted();
  }

  @TruffleBoundary
  @Pure
  @ReturnsWord
  private static long allocateLarge(long vm, long bytes) {
    return Heap.of(vm).allocateLarge(bytes);
  }
}
