package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;

/**
 * A table's other keys: a vector of keys and values, probed linearly and at most three quarters
 * full. An empty entry has a nil key. A removed one keeps its key, so that a traversal can go on
 * from it, until the collector kills the key or the part is rebuilt. Keys are normalized.
 */
public final class HashPart {
  static final long NOT_FOUND = -1;

  private static final int MIN_SIZE = 4;
  private static final long MAX_SIZE = 1L << 29;

  private HashPart() {}

  /** The table's hash part, or nil. */
  static long of(long table) {
    long overflow = Tables.overflow(table);
    return overflow == Word.NIL ? Word.NIL : Vectors.get(overflow, 0, Regions.HASH);
  }

  /** The number of entries, a power of two. */
  static long size(long hash) {
    return Header.length(hash) >>> 1;
  }

  static long keyAt(long hash, long entry) {
    return Vectors.get(hash, entry * 2, Regions.HASH);
  }

  static long valueAt(long hash, long entry) {
    return Vectors.get(hash, entry * 2 + 1, Regions.HASH);
  }

  static void clearValueAt(long hash, long entry) {
    Memory.initValue(hash, Vectors.offsetOf(entry * 2 + 1), Word.NIL, Regions.HASH);
  }

  /** The number of entries that have a key. */
  static long used(long hash) {
    return Memory.loadInt(hash, Header.HASH, Regions.HASH);
  }

  static long get(long vm, long table, long key) {
    long hash = of(table);
    long entry = hash == Word.NIL ? NOT_FOUND : find(vm, hash, key);
    return entry == NOT_FOUND ? Word.NIL : valueAt(hash, entry);
  }

  /** For a short string that the table's shape lacks. */
  @Helper
  @Pure
  @ReturnsWord
  public static long getShortString(long table, long key) {
    long hash = of(table);
    long entry = hash == Word.NIL ? NOT_FOUND : findSame(hash, key, Strings.storedHash(key));
    return entry == NOT_FOUND ? Word.NIL : valueAt(hash, entry);
  }

  @Helper
  @Pure
  static long find(long vm, long hash, long key) {
    long code = hashCode(vm, key);
    if (!Word.isReference(key)
        || Header.kind(key) != Kind.LONG_STRING && Header.kind(key) != Kind.WIDE_INTEGER) {
      return findSame(hash, key, code);
    }
    long mask = size(hash) - 1;
    for (long entry = home(code, mask); keyAt(hash, entry) != Word.NIL; entry = entry + 1 & mask) {
      long other = keyAt(hash, entry);
      if (Word.isReference(other) && Values.rawEquals(other, key)) {
        return entry;
      }
    }
    return NOT_FOUND;
  }

  private static long findSame(long hash, long key, long code) {
    long mask = size(hash) - 1;
    for (long entry = home(code, mask); ; entry = entry + 1 & mask) {
      long other = keyAt(hash, entry);
      if (other == Word.NIL) {
        return NOT_FOUND;
      } else if (other == key) {
        return entry;
      }
    }
  }

  /** The order differs with the size, or copying a table key by key would pile up its keys. */
  private static long home(long code, long mask) {
    return (code ^ mask) * 0x9E37_79B9_7F4A_7C15L >>> 32 & mask;
  }

  private static long hashCode(long vm, long key) {
    long bits = key;
    if (Word.isReference(key)) {
      long kind = Header.kind(key);
      if (kind > Kind.LONG_STRING) {
        return Values.identity(vm, key);
      } else if (kind != Kind.WIDE_INTEGER) {
        return Strings.hash(vm, key);
      }
      bits = Word.asInteger(key);
    }
    long mixed =
        (bits ^ Memory.loadLong(vm, Roots.HASH_SEED, Region.FIXED)) * 0xBF58_476D_1CE4_E5B9L;
    return mixed ^ mixed >>> 32;
  }

  static boolean mustGrowFor(long vm, long table, long key) {
    long hash = of(table);
    return hash != Word.NIL && isFull(hash) && find(vm, hash, key) == NOT_FOUND;
  }

  private static boolean isFull(long hash) {
    return (used(hash) + 1) * 4 > size(hash) * 3;
  }

  @Helper
  static void set(long vm, long table, long key, long value) {
    long hash = of(table);
    long entry = hash == Word.NIL ? NOT_FOUND : find(vm, hash, key);
    if (entry != NOT_FOUND) {
      Vectors.set(vm, hash, entry * 2 + 1, value, Regions.HASH);
    } else if (value != Word.NIL) {
      insert(vm, hash == Word.NIL || isFull(hash) ? rebuild(vm, table, hash) : hash, key, value);
    }
  }

  /** Takes the first entry without a value, empty or removed. */
  private static void insert(long vm, long hash, long key, long value) {
    long mask = size(hash) - 1;
    long entry = home(hashCode(vm, key), mask);
    while (valueAt(hash, entry) != Word.NIL) {
      entry = entry + 1 & mask;
    }
    if (keyAt(hash, entry) == Word.NIL) {
      Memory.storeInt(hash, Header.HASH, used(hash) + 1, Regions.HASH);
    }
    Vectors.set(vm, hash, entry * 2, key, Regions.HASH);
    Vectors.set(vm, hash, entry * 2 + 1, value, Regions.HASH);
  }

  /** Leaves the part at most half full, so that steady insertion and removal rebuild rarely. */
  @Helper
  @ReturnsWord
  private static long rebuild(long vm, long table, long old) {
    long oldSize = old == Word.NIL ? 0 : size(old);
    long count = 1;
    for (long entry = 0; entry < oldSize; entry++) {
      count += valueAt(old, entry) == Word.NIL ? 0 : 1;
    }
    long size = MIN_SIZE;
    while (size < count * 2) {
      size *= 2;
    }
    if (size > MAX_SIZE) {
      ArrayGrowth.failTooLarge();
    }
    long hash = Vectors.ofNils(vm, Header.PAIRS, size * 2, Regions.HASH);
    for (long entry = 0; entry < oldSize; entry++) {
      if (valueAt(old, entry) != Word.NIL) {
        insert(vm, hash, keyAt(old, entry), valueAt(old, entry));
      }
    }
    Vectors.set(vm, Fields.ensureOverflow(vm, table, 1), 0, hash, Regions.HASH);
    return hash;
  }
}
