package dev.perigee.gc.memory;

import java.lang.reflect.Field;
import java.util.Objects;
import sun.misc.Unsafe;

/**
 * Unchecked access to raw memory. An address is always an object (or the context block) and an
 * offset, never their sum, so that compiled code knows which object a pointer belongs to.
 *
 * <p>A memory segment is as fast once C2 has compiled its caller, but many times slower until then,
 * which is most of a short run. Truffle needs {@code Unsafe} too.
 */
@SuppressWarnings("removal")
public final class Memory {
  private static final Unsafe UNSAFE = findUnsafe();

  private Memory() {}

  private static Unsafe findUnsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JDK has no sun.misc.Unsafe", e);
    }
  }

  /** Uninitialized memory outside every heap, for a table that lasts as long as the process. */
  public static long allocateForever(long bytes) {
    return UNSAFE.allocateMemory(bytes);
  }

  /** Zero-extends. */
  public static long loadByte(long base, long offset, Region region) {
    return Byte.toUnsignedLong(UNSAFE.getByte(base + offset));
  }

  public static void storeByte(long base, long offset, long value, Region region) {
    UNSAFE.putByte(base + offset, (byte) value);
  }

  /** Zero-extends. */
  public static long loadInt(long base, long offset, Region region) {
    return Integer.toUnsignedLong(UNSAFE.getInt(base + offset));
  }

  public static void storeInt(long base, long offset, long value, Region region) {
    UNSAFE.putInt(base + offset, (int) value);
  }

  public static long loadLong(long base, long offset, Region region) {
    return UNSAFE.getLong(base + offset);
  }

  public static void storeLong(long base, long offset, long value, Region region) {
    UNSAFE.putLong(base + offset, value);
  }

  public static double loadDouble(long base, long offset, Region region) {
    return UNSAFE.getDouble(base + offset);
  }

  public static void storeDouble(long base, long offset, double value, Region region) {
    UNSAFE.putDouble(base + offset, value);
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
    UNSAFE.copyMemory(from, to, bytes);
  }

  public static void fill(long address, long bytes, byte value) {
    UNSAFE.setMemory(address, bytes, value);
  }

  public static void read(long address, byte[] target, int start, int length) {
    UNSAFE.copyMemory(null, address, target, offsetIn(target, start, length), length);
  }

  public static void write(long address, byte[] source, int start, int length) {
    UNSAFE.copyMemory(source, offsetIn(source, start, length), null, address, length);
  }

  private static long offsetIn(byte[] array, int start, int length) {
    return (long) Unsafe.ARRAY_BYTE_BASE_OFFSET
        + Objects.checkFromIndexSize(start, length, array.length);
  }
}
