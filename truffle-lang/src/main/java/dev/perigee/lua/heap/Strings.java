package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.bytecode.Constant;
import java.nio.charset.StandardCharsets;

/**
 * Byte strings. Short ones are interned. The bytes are followed by zeros up to a word boundary, so
 * whole words can be hashed and compared. On the Java side, a String holds one byte in each char.
 */
public final class Strings {
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 64;

  private static final int EMPTY = 256;

  /** From here on, the JDK's vectorized copy is worth leaving native code for. */
  private static final int BULK_COPY = 1024;

  private Strings() {}

  public static long length(long string) {
    return Header.length(string);
  }

  /** Counts from 0; the byte at the length is 0. */
  public static long byteAt(long string, long index) {
    return Memory.loadByte(string, Header.BODY + index, Region.FIXED);
  }

  public static long ofByte(long vm, long value) {
    return Vectors.get(Roots.fixed(vm, Roots.CHARACTERS), value, Region.FIXED);
  }

  public static long empty(long vm) {
    return ofByte(vm, EMPTY);
  }

  /** A string for the caller to fill and then {@link #finish}. */
  public static long allocate(long vm, long length) {
    checkLength(length);
    long size = Header.sizeOfBytes(length);
    long string = Vectors.allocateBytes(vm, size);
    int kind = length <= Constant.MAX_SHORT_STRING ? Kind.SHORT_STRING : Kind.LONG_STRING;
    Allocation.initHeader(string, kind, Header.BYTES, 0, 0);
    Memory.storeInt(string, Header.HASH, 0, Regions.IDENTITY);
    Memory.storeInt(string, Header.LENGTH, length, Region.FIXED);
    Memory.storeLong(string, size - Long.BYTES, 0, Regions.BYTES);
    return string;
  }

  /** Raises an error if no string can be this long. */
  public static void checkLength(long length) {
    if (length > MAX_LENGTH) {
      failTooLong();
    }
  }

  @TruffleBoundary
  @Pure
  private static void failTooLong() {
    throw LuaError.here("string length overflow");
  }

  public static void setByte(long unfinished, long index, long value) {
    Memory.storeByte(unfinished, Header.BODY + index, value, Regions.BYTES);
  }

  /** Copies bytes into an unfinished string, or between the bodies of any two objects. */
  @Helper
  public static void copy(long source, long from, long unfinished, long to, long count) {
    // The last piece may overlap those before it, which spares a loop over the odd bytes.
    if (count >= BULK_COPY) {
      copyInBulk(source, from, unfinished, to, count);
    } else if (count >= Long.BYTES) {
      long last = count - Long.BYTES;
      for (long done = 0; done < last; done += Long.BYTES) {
        copyWord(source, from + done, unfinished, to + done);
      }
      copyWord(source, from + last, unfinished, to + last);
    } else if (count >= Integer.BYTES) {
      long last = count - Integer.BYTES;
      copyHalfWord(source, from, unfinished, to);
      copyHalfWord(source, from + last, unfinished, to + last);
    } else if (count > 0) {
      setByte(unfinished, to, byteAt(source, from));
      setByte(unfinished, to + (count >> 1), byteAt(source, from + (count >> 1)));
      setByte(unfinished, to + count - 1, byteAt(source, from + count - 1));
    }
  }

  private static void copyWord(long source, long from, long target, long to) {
    Memory.storeLong(target, Header.BODY + to, wordAt(source, from), Regions.BYTES);
  }

  private static void copyHalfWord(long source, long from, long target, long to) {
    long bytes = Memory.loadInt(source, Header.BODY + from, Regions.BYTES);
    Memory.storeInt(target, Header.BODY + to, bytes, Regions.BYTES);
  }

  @TruffleBoundary
  private static void copyInBulk(long source, long from, long target, long to, long count) {
    Memory.copy(source + Header.BODY + from, target + Header.BODY + to, count);
  }

  /** The string to use for these bytes: this one, or its interned equal. */
  public static long finish(long vm, long unfinished) {
    return length(unfinished) <= Constant.MAX_SHORT_STRING
        ? StringTable.intern(vm, unfinished)
        : unfinished;
  }

  /** Bytes {@code from} (counted from 0) up to but excluding {@code to}, which are in range. */
  @Helper
  @Pure
  @ReturnsWord
  public static long substring(long vm, long string, long from, long to) {
    long count = to - from;
    if (count <= 1) {
      return ofByte(vm, count == 1 ? byteAt(string, from) : EMPTY);
    } else if (count == length(string)) {
      return string;
    }
    long result = allocate(vm, count);
    copy(string, from, result, 0, count);
    return finish(vm, result);
  }

  public static long of(long vm, byte[] bytes, int start, int length) {
    long string = allocate(vm, length);
    Memory.write(string + Header.BODY, bytes, start, length);
    return finish(vm, string);
  }

  public static long of(long vm, byte[] bytes) {
    return of(vm, bytes, 0, bytes.length);
  }

  public static long of(long vm, String bytes) {
    return of(vm, bytes.getBytes(StandardCharsets.ISO_8859_1));
  }

  public static byte[] toBytes(long string) {
    byte[] bytes = new byte[(int) length(string)];
    Memory.read(string + Header.BODY, bytes, 0, bytes.length);
    return bytes;
  }

  public static String toJava(long string) {
    return new String(toBytes(string), StandardCharsets.ISO_8859_1);
  }

  /** Eight bytes, the first one lowest. They may run into the padding. */
  public static long wordAt(long string, long index) {
    return Memory.loadLong(string, Header.BODY + index, Regions.BYTES);
  }

  static boolean sameBytes(long a, long b) {
    long length = length(a);
    if (length != length(b)) {
      return false;
    }
    for (long i = 0; i < length; i += Long.BYTES) {
      if (wordAt(a, i) != wordAt(b, i)) {
        return false;
      }
    }
    return true;
  }

  /** Negative, zero or positive, in the order of the C locale. */
  @Helper
  @Pure
  public static long compare(long a, long b) {
    long shared = Math.min(length(a), length(b));
    long i = 0;
    while (i + Long.BYTES <= shared && wordAt(a, i) == wordAt(b, i)) {
      i += Long.BYTES;
    }
    for (; i < shared; i++) {
      if (byteAt(a, i) != byteAt(b, i)) {
        return byteAt(a, i) - byteAt(b, i);
      }
    }
    return length(a) - length(b);
  }

  /** Known for every finished short string; zero for a long one until it is first needed. */
  static long storedHash(long string) {
    return Memory.loadInt(string, Header.HASH, Regions.IDENTITY);
  }

  public static long hash(long vm, long string) {
    long stored = storedHash(string);
    return stored != 0 ? stored : computeHash(vm, string);
  }

  /**
   * A known multiplier passes a change of the top bit on unchanged, for the next word to cancel
   * whatever the seed is. So each word also meets a secret one.
   */
  static long computeHash(long vm, long string) {
    long length = length(string);
    long seed = Memory.loadLong(vm, Roots.HASH_SEED, Region.FIXED);
    long mixed = seed + length;
    for (long i = 0; i < length; i += Long.BYTES) {
      mixed = (mixed ^ wordAt(string, i)) * 0x9E37_79B9_7F4A_7C15L;
      mixed = (mixed ^ mixed >>> 29) * seed;
    }
    long hash = mixed >>> 32;
    Memory.storeInt(string, Header.HASH, hash, Regions.IDENTITY);
    return hash;
  }

  /**
   * The slot of the string's {@link Constants constant}, or 0. A short string that has one is a
   * <em>name</em>, and only names are keys of shapes.
   */
  static long name(long string) {
    return Memory.loadInt(string, Header.DESCRIPTOR, Regions.NAME);
  }

  public static boolean isName(long value) {
    return Values.isShortString(value) && name(value) != 0;
  }

  static long characterTable(long vm) {
    long table = Vectors.allocate(vm, Header.VALUES, EMPTY + 1);
    for (int value = 0; value <= EMPTY; value++) {
      long string = allocate(vm, value == EMPTY ? 0 : 1);
      setByte(string, 0, value);
      Vectors.set(vm, table, value, finish(vm, string), Region.FIXED);
    }
    return table;
  }
}
