package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;

/**
 * A table's other keys: a vector of keys and values, probed linearly and about half full at most.
 * An empty entry has a nil key. A removed one keeps its key, so that a traversal can go on from it,
 * until the collector kills the key or the part is rebuilt. Keys are normalized.
 *
 * <p>The golden ratio spreads counters and identities almost without collision. Keys that pile up
 * all the same, by chance or by design, make the part change to a salted multiplier.
 *
 * <p>The header's descriptor holds the salt, and below it how long a prefix is known to have no
 * values, so that emptying a table with {@code next(t)} takes linear time.
 */
public final class HashPart {
  static final long NOT_FOUND = -1;

  private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;
  private static final int MAX_RUN = 128;
  private static final int PREFIX_BITS = 16;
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

  static long find(long vm, long hash, long key) {
    return isComparedByContent(key)
        ? findEqual(vm, hash, key)
        : findSame(hash, key, hashCode(vm, key));
  }

  private static boolean isComparedByContent(long key) {
    return Word.isReference(key)
        && (Header.kind(key) == Kind.LONG_STRING || Header.kind(key) == Kind.WIDE_INTEGER);
  }

  @Helper
  @Pure
  private static long findEqual(long vm, long hash, long key) {
    long mask = size(hash) - 1;
    for (long entry = home(hash, hashCode(vm, key));
        keyAt(hash, entry) != Word.NIL;
        entry = entry + 1 & mask) {
      long other = keyAt(hash, entry);
      if (Word.isReference(other) && Values.rawEquals(other, key)) {
        return entry;
      }
    }
    return NOT_FOUND;
  }

  private static long findSame(long hash, long key, long code) {
    long mask = size(hash) - 1;
    for (long entry = home(hash, code); ; entry = entry + 1 & mask) {
      long other = keyAt(hash, entry);
      if (other == Word.NIL) {
        return NOT_FOUND;
      } else if (other == key) {
        return entry;
      }
    }
  }

  /** The top bits of a product, so that growing keeps the order and writes memory in sequence. */
  private static long home(long hash, long code) {
    long multiplier = GOLDEN + salt(hash) * 0x5851_F42D_4C95_7F2EL;
    return code * multiplier >>> Long.numberOfLeadingZeros(size(hash)) + 1;
  }

  private static long salt(long hash) {
    return descriptor(hash) >>> PREFIX_BITS;
  }

  private static long descriptor(long hash) {
    return Memory.loadInt(hash, Header.DESCRIPTOR, Regions.HASH);
  }

  /** No entry below this one has a value. */
  private static long vacantPrefix(long hash) {
    return (descriptor(hash) & (1 << PREFIX_BITS) - 1) << prefixScale(hash);
  }

  private static void setVacantPrefix(long hash, long entry) {
    long descriptor = salt(hash) << PREFIX_BITS | entry >>> prefixScale(hash);
    Memory.storeInt(hash, Header.DESCRIPTOR, descriptor, Regions.HASH);
  }

  private static long prefixScale(long hash) {
    return Long.SIZE - Long.numberOfLeadingZeros(size(hash) - 1 >>> PREFIX_BITS);
  }

  /** The first entry from {@code from} on that has a value. */
  static long nextEntry(long hash, long from) {
    long size = size(hash);
    long entry = from == 0 ? vacantPrefix(hash) : from;
    while (entry < size && valueAt(hash, entry) == Word.NIL) {
      entry++;
    }
    if (from == 0) {
      setVacantPrefix(hash, Math.min(entry, size - 1));
    }
    return entry < size ? entry : NOT_FOUND;
  }

  /** For a copy that has every key in the same entry. */
  static void copyHeader(long hash, long copy) {
    Memory.storeInt(copy, Header.HASH, used(hash), Regions.HASH);
    Memory.storeInt(copy, Header.DESCRIPTOR, descriptor(hash), Regions.HASH);
  }

  private static void setValueAt(long vm, long hash, long entry, long value) {
    if (entry < vacantPrefix(hash)) {
      setVacantPrefix(hash, entry);
    }
    Vectors.set(vm, hash, entry * 2 + 1, value, Regions.HASH);
  }

  private static long hashCode(long vm, long key) {
    if (!Word.isReference(key)) {
      return Word.isSmallInteger(key) ? key : key ^ key >>> 32;
    }
    long kind = Header.kind(key);
    if (kind > Kind.LONG_STRING) {
      return Values.identity(vm, key);
    }
    return kind == Kind.WIDE_INTEGER ? Word.asInteger(key) : Strings.hash(vm, key);
  }

  static boolean mustGrowFor(long vm, long table, long key) {
    long hash = of(table);
    return hash != Word.NIL && isFull(hash) && find(vm, hash, key) == NOT_FOUND;
  }

  private static boolean isFull(long hash) {
    return used(hash) * 2 > size(hash);
  }

  @Helper
  static void set(long vm, long table, long key, long value) {
    long hash = of(table);
    long entry = hash == Word.NIL ? NOT_FOUND : find(vm, hash, key);
    if (entry != NOT_FOUND) {
      setValueAt(vm, hash, entry, value);
    } else if (value != Word.NIL) {
      if (hash == Word.NIL || isFull(hash)) {
        Control.unlikely();
        hash = rebuild(vm, table, hash == Word.NIL ? 0 : salt(hash));
      }
      if (isCrowded(vm, hash, insert(vm, hash, key, value))) {
        Control.unlikely();
        rebuild(vm, table, nextSalt(vm, hash));
      }
    }
  }

  /**
   * Whether the entry lies in a long run of keys, which a search for an absent key must cross even
   * if each is at home. Only a secret sixteenth of the insertions pay for looking.
   */
  private static boolean isCrowded(long vm, long hash, long entry) {
    long seed = Memory.loadLong(vm, Roots.HASH_SEED, Region.FIXED);
    return (used(hash) + entry * GOLDEN) * seed >>> 60 == 0
        && runFrom(hash, entry, 1) + runFrom(hash, entry, -1) > MAX_RUN;
  }

  private static long runFrom(long hash, long entry, long step) {
    long length = 0;
    while (keyAt(hash, entry + length * step & size(hash) - 1) != Word.NIL) {
      length++;
    }
    return length;
  }

  /** One that a script cannot foresee. */
  private static long nextSalt(long vm, long hash) {
    long seed = Memory.loadLong(vm, Roots.HASH_SEED, Region.FIXED);
    return (seed + hash + salt(hash)) * GOLDEN >>> 32 + PREFIX_BITS;
  }

  /** Takes the first entry without a value, empty or removed, and returns it. */
  private static long insert(long vm, long hash, long key, long value) {
    long mask = size(hash) - 1;
    long entry = home(hash, hashCode(vm, key));
    while (valueAt(hash, entry) != Word.NIL) {
      entry = entry + 1 & mask;
    }
    if (keyAt(hash, entry) == Word.NIL) {
      Memory.storeInt(hash, Header.HASH, used(hash) + 1, Regions.HASH);
    }
    Vectors.set(vm, hash, entry * 2, key, Regions.HASH);
    setValueAt(vm, hash, entry, value);
    return entry;
  }

  /** Leaves the part at most a third full, so that steady insertion and removal rebuild rarely. */
  @Helper
  @ReturnsWord
  private static long rebuild(long vm, long table, long salt) {
    long old = of(table);
    long oldSize = old == Word.NIL ? 0 : size(old);
    long count = 0;
    for (long entry = 0; entry < oldSize; entry++) {
      count += valueAt(old, entry) == Word.NIL ? 0 : 1;
    }
    long size = MIN_SIZE;
    while (size < count * 3) {
      size *= 2;
    }
    if (size > MAX_SIZE) {
      ArrayGrowth.failTooLarge();
    }
    long hash = Vectors.ofNils(vm, Header.PAIRS, size * 2, Regions.HASH);
    Memory.storeInt(hash, Header.DESCRIPTOR, salt << PREFIX_BITS, Regions.HASH);
    for (long entry = 0; entry < oldSize; entry++) {
      if (valueAt(old, entry) != Word.NIL) {
        insert(vm, hash, keyAt(old, entry), valueAt(old, entry));
      }
    }
    Vectors.set(vm, Fields.ensureOverflow(vm, table, 1), 0, hash, Regions.HASH);
    return hash;
  }
}
