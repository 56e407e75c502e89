package dev.perigee.gc.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Unchecked access to raw memory. An address is always an object (or the context block) and an
 * offset, never their sum, so that compiled code knows which object a pointer belongs to.
 */
public final class Memory {
  @SuppressWarnings("restricted")
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private Memory() {}

  /** Zero-extends. */
  public static long loadByte(long base, long offset, Region region) {
    return Byte.toUnsignedLong(ALL.get(ValueLayout.JAVA_BYTE, base + offset));
  }

  public static void storeByte(long base, long offset, long value, Region region) {
    ALL.set(ValueLayout.JAVA_BYTE, base + offset, (byte) value);
  }

  /** Zero-extends. */
  public static long loadInt(long base, long offset, Region region) {
    return Integer.toUnsignedLong(ALL.get(ValueLayout.JAVA_INT_UNALIGNED, base + offset));
  }

  public static void storeInt(long base, long offset, long value, Region region) {
    ALL.set(ValueLayout.JAVA_INT_UNALIGNED, base + offset, (int) value);
  }

  public static long loadLong(long base, long offset, Region region) {
    return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, base + offset);
  }

  public static void storeLong(long base, long offset, long value, Region region) {
    ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, base + offset, value);
  }

  public static double loadDouble(long base, long offset, Region region) {
    return ALL.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, base + offset);
  }

  public static void storeDouble(long base, long offset, double value, Region region) {
    ALL.set(ValueLayout.JAVA_DOUBLE_UNALIGNED, base + offset, value);
  }

  /** Loads a {@link Word}, which may be a reference. */
  public static long loadValue(long base, long offset, Region region) {
    return loadLong(base, offset, region);
  }

  /** Stores a word with no barrier: into a root, or into an object known to be young. */
  public static void initValue(long base, long offset, long word, Region region) {
    storeLong(base, offset, word, region);
  }

  /** Stores a word into a heap object, behind the write barrier. */
  public static void storeValue(long vm, long object, long offset, long word, Region region) {
    if (object < vm && word >= vm) {
      Barrier.remember(vm, object + offset, word);
    }
    storeLong(object, offset, word, region);
  }

  /** Copies between ranges that may overlap, with no barrier. */
  public static void copy(long from, long to, long bytes) {
    MemorySegment.copy(ALL, from, ALL, to, bytes);
  }

  public static void fill(long address, long bytes, byte value) {
    ALL.asSlice(address, bytes).fill(value);
  }

  public static void read(long address, byte[] target, int start, int length) {
    MemorySegment.copy(ALL, ValueLayout.JAVA_BYTE, address, target, start, length);
  }

  public static void write(long address, byte[] source, int start, int length) {
    MemorySegment.copy(source, start, ALL, ValueLayout.JAVA_BYTE, address, length);
  }
}
