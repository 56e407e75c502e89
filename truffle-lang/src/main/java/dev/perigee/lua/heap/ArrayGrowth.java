package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;

/** When and how an {@link ArrayPart} changes size. An array grows only if a quarter is in use. */
public final class ArrayGrowth {
  /** The most elements that an array part holds. */
  public static final long MAX_CAPACITY = 1L << 30;

  private static final int MIN_CAPACITY = 4;

  /** Smaller arrays grow however sparse they are. */
  private static final int SPARSE_CAPACITY = 64;

  private static final int SAMPLES = 16;

  private ArrayGrowth() {}

  /** Makes room for the first element, or for the one just past the capacity. */
  static boolean tryGrow(long vm, long table, long value) {
    long capacity = ArrayPart.capacity(table);
    if (capacity >= SPARSE_CAPACITY
        && !looksFull(table, capacity)
        && countElements(table) * 4 < capacity) {
      moveToHashPart(vm, table);
      return false;
    }
    long kind = capacity == 0 ? ArrayPart.kindFor(value) : ArrayPart.kind(table);
    grow(vm, table, kind, Math.max(MIN_CAPACITY, capacity * 2));
    return true;
  }

  /** Spares an array that is being filled in order the count of its elements. */
  private static boolean looksFull(long table, long capacity) {
    if (ArrayPart.length(table) < capacity || ArrayPart.kind(table) != ArrayPart.VALUES) {
      return false;
    }
    long stride = capacity / SAMPLES | 1;
    for (long i = stride; i < capacity; i += stride) {
      if (Vectors.get(ArrayPart.array(table), i, Regions.VALUE_ELEMENT) == Word.NIL) {
        return false;
      }
    }
    return true;
  }

  /** Makes room for the elements up to {@code capacity}. */
  @Helper
  public static void reserve(long vm, long table, long capacity) {
    if (capacity > ArrayPart.capacity(table)) {
      grow(vm, table, ArrayPart.kind(table), capacity);
    }
  }

  /** Before the hash part grows for {@code index}: widens the array over dense integer keys. */
  @Helper
  static void takeDenseKeys(long vm, long table, long index) {
    long hash = HashPart.of(table);
    if (hash == Word.NIL) {
      return;
    }
    long inArray = ArrayPart.length(table);
    long capacity = ArrayPart.capacity(table);
    long candidate = Math.min(MAX_CAPACITY, powerOfTwoBelow((inArray + HashPart.size(hash)) * 4));
    long elements = -1;
    while (candidate > capacity) {
      long inHash = countKeysUpTo(hash, candidate) + (Word.below(candidate, index) ? 0 : 1);
      if (inHash * 8 < candidate - capacity) {
        candidate = Math.min(candidate / 2, powerOfTwoBelow((inArray + inHash) * 4 + 1));
        continue;
      }
      // Counting is linear in the array, which so many keys in the hash part have paid for.
      elements = elements < 0 ? countElements(table) : elements;
      if ((elements + inHash) * 4 > candidate) {
        grow(vm, table, ArrayPart.kind(table), candidate);
        return;
      }
      candidate /= 2;
    }
  }

  private static long powerOfTwoBelow(long limit) {
    return Long.MIN_VALUE >>> Long.numberOfLeadingZeros(limit);
  }

  private static long countKeysUpTo(long hash, long limit) {
    long count = 0;
    for (long entry = 0; entry < HashPart.size(hash); entry++) {
      if (isIndexUpTo(hash, entry, limit)) {
        count++;
      }
    }
    return count;
  }

  private static boolean isIndexUpTo(long hash, long entry, long limit) {
    long key = HashPart.keyAt(hash, entry);
    return Word.isSmallInteger(key)
        && !Word.below(limit, Word.asInteger(key))
        && HashPart.valueAt(hash, entry) != Word.NIL;
  }

  private static long countElements(long table) {
    long length = ArrayPart.length(table);
    if (ArrayPart.kind(table) != ArrayPart.VALUES) {
      return length;
    }
    long array = ArrayPart.array(table);
    long count = 0;
    for (long i = 1; i <= length; i++) {
      if (Vectors.get(array, i, Regions.VALUE_ELEMENT) != Word.NIL) {
        count++;
      }
    }
    return count;
  }

  @Helper
  private static void grow(long vm, long table, long kind, long capacity) {
    if (capacity > MAX_CAPACITY) {
      failTooLarge();
    }
    long hash = HashPart.of(table);
    if (hash == Word.NIL || countKeysUpTo(hash, capacity) == 0) {
      resize(vm, table, kind, capacity);
      return;
    }
    resize(vm, table, ArrayPart.VALUES, capacity);
    for (long entry = 0; entry < HashPart.size(hash); entry++) {
      if (isIndexUpTo(hash, entry, capacity)) {
        long index = Word.asInteger(HashPart.keyAt(hash, entry));
        ArrayPart.put(vm, table, ArrayPart.VALUES, index, HashPart.valueAt(hash, entry));
        ArrayPart.setLength(table, Math.max(ArrayPart.length(table), index));
        HashPart.clearValueAt(hash, entry);
      }
    }
  }

  @TruffleBoundary
  @Pure
  static void failTooLarge() {
    throw LuaError.here("table overflow");
  }

  /** Copies the elements to a new array of their own kind, or of values. */
  @Helper
  static void resize(long vm, long table, long kind, long capacity) {
    long oldKind = ArrayPart.kind(table);
    long old = ArrayPart.array(table);
    long length = ArrayPart.length(table);
    long array;
    if (kind != ArrayPart.VALUES) {
      array = Vectors.allocate(vm, Header.RAW_WORDS, capacity + 1);
      copyRaw(old, array, length);
    } else if (oldKind == ArrayPart.VALUES) {
      array = Vectors.grown(vm, old, length + 1, capacity + 1, Regions.VALUE_ELEMENT);
    } else {
      array = Vectors.ofNils(vm, Header.VALUES, capacity + 1, Regions.VALUE_ELEMENT);
      for (long i = oldKind > ArrayPart.FROM_ZERO ? 0 : 1; i <= length; i++) {
        ArrayPart.write(vm, array, ArrayPart.VALUES, i, ArrayPart.get(vm, table, oldKind, i));
      }
    }
    ArrayPart.install(vm, table, array, kind, length);
  }

  /** Moves the bits of integers and floats alike; no earlier store is in this compiled unit. */
  private static void copyRaw(long from, long to, long length) {
    for (long offset = Header.BODY; offset <= Vectors.offsetOf(length); offset += Long.BYTES) {
      long bits = Memory.loadLong(from, offset, Regions.INTEGER_ELEMENT);
      Memory.storeLong(to, offset, bits, Regions.INTEGER_ELEMENT);
    }
  }

  /** For a table that has moved on to higher keys, as a queue does. */
  private static void moveToHashPart(long vm, long table) {
    long kind = ArrayPart.kind(table);
    for (long i = 0; i <= ArrayPart.length(table); i++) {
      if (ArrayPart.covers(table, kind, i)) {
        HashPart.set(vm, table, Word.ofSmallInteger(i), ArrayPart.get(vm, table, kind, i));
      }
    }
    ArrayPart.install(vm, table, Roots.fixed(vm, Roots.EMPTY_ARRAY), ArrayPart.VALUES, 0);
  }
}
