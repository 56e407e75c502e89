package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;

/**
 * The elements of a table at 0 up to its capacity; the hash part has no value for those keys.
 *
 * <p>An array of values may hold nil anywhere, and does past its length. An array of raw integers
 * or floats has every element from its first index (0 or 1) to its length, and no other. A table
 * with no array of its own shares an empty one of capacity 0.
 */
public final class ArrayPart {
  /** The kinds. Objects other than tables have 0 in their place. */
  public static final int VALUES = 1;

  public static final int INTEGERS = 2;
  public static final int FLOATS = 3;

  /** Added to a raw kind whose first index is 0. */
  static final int FROM_ZERO = 4;

  private ArrayPart() {}

  /** Of any reference. */
  public static long kind(long object) {
    return Memory.loadByte(object, Header.FLAGS, Regions.ARRAY_KIND);
  }

  static long elementKind(long kind) {
    return kind & ~FROM_ZERO;
  }

  public static long length(long table) {
    return Memory.loadInt(table, Header.LENGTH, Regions.ARRAY_LENGTH);
  }

  public static void setLength(long table, long length) {
    Memory.storeInt(table, Header.LENGTH, length, Regions.ARRAY_LENGTH);
  }

  static long array(long table) {
    return Memory.loadValue(table, Tables.ARRAY, Regions.ARRAY);
  }

  /** Gives the table a new array, for which {@link #allocate} made room. */
  public static void install(long vm, long table, long array, long kind, long length) {
    Memory.storeValue(vm, table, Tables.ARRAY, array, Regions.ARRAY);
    setKind(table, kind);
    setLength(table, length);
  }

  private static void setKind(long table, long kind) {
    Memory.storeByte(table, Header.FLAGS, kind, Regions.ARRAY_KIND);
  }

  /** The caller fills all the elements of an array of values, from 0 to the capacity. */
  public static long allocate(long vm, long kind, long capacity) {
    return Vectors.allocate(vm, kind == VALUES ? Header.VALUES : Header.RAW_WORDS, capacity + 1);
  }

  public static long capacity(long table) {
    return Header.length(array(table)) - 1;
  }

  public static boolean isShared(long vm, long table) {
    return array(table) == Roots.fixed(vm, Roots.EMPTY_ARRAY);
  }

  /** Whether {@link #get} may read this index. */
  public static boolean covers(long table, long kind, long index) {
    return kind == INTEGERS || kind == FLOATS
        ? Word.below(index - 1, length(table))
        : !Word.below(length(table), index);
  }

  /** Whether {@link #put} may write this index with no change of length. */
  public static boolean owns(long table, long kind, long index) {
    return kind > FROM_ZERO ? covers(table, kind, index) : Word.below(index - 1, length(table));
  }

  public static long get(long vm, long table, long kind, long index) {
    long array = array(table);
    long offset = Vectors.offsetOf(index);
    if (kind == VALUES) {
      return Memory.loadValue(array, offset, Regions.VALUE_ELEMENT);
    }
    return elementKind(kind) == INTEGERS
        ? Word.ofInteger(vm, Memory.loadLong(array, offset, Regions.INTEGER_ELEMENT))
        : Word.ofFloat(Memory.loadDouble(array, offset, Regions.FLOAT_ELEMENT));
  }

  /** Whether an array of this kind can hold the value. */
  public static boolean accepts(long kind, long value) {
    return kind == VALUES
        || (elementKind(kind) == INTEGERS ? Word.isInteger(value) : Word.isFloat(value));
  }

  /** The narrowest kind that can hold the value. */
  public static int kindFor(long value) {
    if (Word.isInteger(value)) {
      return INTEGERS;
    }
    return Word.isFloat(value) ? FLOATS : VALUES;
  }

  /** Writes an acceptable value within the capacity, and leaves the length alone. */
  public static void put(long vm, long table, long kind, long index, long value) {
    write(vm, array(table), kind, index, value);
  }

  /** As {@link #put}, on the array itself. */
  public static void write(long vm, long array, long kind, long index, long value) {
    long offset = Vectors.offsetOf(index);
    if (kind == VALUES) {
      Memory.storeValue(vm, array, offset, value, Regions.VALUE_ELEMENT);
    } else if (elementKind(kind) == INTEGERS) {
      Memory.storeLong(array, offset, Word.asInteger(value), Regions.INTEGER_ELEMENT);
    } else {
      Memory.storeDouble(array, offset, Word.asFloat(value), Regions.FLOAT_ELEMENT);
    }
  }

  /**
   * Copies covered elements between tables of one kind, going up or down by {@code step}. For
   * helpers only, since it moves floats as integers.
   */
  public static void copy(
      long vm, long source, long from, long target, long to, long count, long step) {
    long in = array(source);
    long out = array(target);
    long end = count * step;
    if (kind(source) == VALUES) {
      for (long i = 0; i != end; i += step) {
        write(vm, out, VALUES, to + i, Vectors.get(in, from + i, Regions.VALUE_ELEMENT));
      }
      return;
    }
    for (long i = 0; i != end; i += step) {
      long bits = Memory.loadLong(in, Vectors.offsetOf(from + i), Regions.INTEGER_ELEMENT);
      Memory.storeLong(out, Vectors.offsetOf(to + i), bits, Regions.INTEGER_ELEMENT);
    }
  }

  /** Stores, changing the array as needed, unless the key belongs to the hash part. */
  static boolean trySet(long vm, long table, long index, long value) {
    long capacity = capacity(table);
    if (capacity == 0 || Word.below(capacity, index)) {
      // Assigning to a key that is there must move nothing, since a traversal may be under way.
      if (value == Word.NIL
          || Word.below(capacity + 1, index)
          || HashPart.get(vm, table, Word.ofSmallInteger(index)) != Word.NIL
          || !ArrayGrowth.tryGrow(vm, table, value)) {
        return false;
      }
    }
    long kind = kind(table);
    long length = length(table);
    if (value == Word.NIL) {
      if (index == length && length > 0) {
        setLength(table, length - 1);
      }
      if (kind != VALUES && (index == length && length > 0 || !covers(table, kind, index))) {
        return true;
      }
    }
    if (kind != VALUES && (index > length + 1 || !accepts(kind, value))) {
      ArrayGrowth.resize(vm, table, VALUES, capacity(table));
      kind = VALUES;
    } else if (kind != VALUES && index == 0) {
      setKind(table, kind | FROM_ZERO);
    }
    put(vm, table, kind, index, value);
    if (index > length && value != Word.NIL) {
      setLength(table, index);
    }
    return true;
  }
}
