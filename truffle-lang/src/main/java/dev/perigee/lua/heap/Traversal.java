package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import java.util.ArrayList;
import java.util.List;

/**
 * The order of {@code next}: the array from 1, its element 0, the fields, then the hash part. A
 * position names an entry, and stays good while no key is added. Below {@link #ZERO} it is an
 * index.
 */
public final class Traversal {
  /** The position before the first entry. */
  public static final long START = 0;

  /** No further entry, or no such key. */
  public static final long END = -1;

  private static final long ZERO = 1L << 31;
  private static final long FIELDS = ZERO + 1;
  private static final long HASH = 1L << 32;

  private Traversal() {}

  /** The next position that has a value. */
  @Helper
  @Pure
  public static long advance(long vm, long table, long position) {
    long kind = ArrayPart.kind(table);
    long next = position + 1;
    if (next <= ZERO) {
      for (; next <= ArrayPart.length(table); next++) {
        if (hasElement(table, kind, next)) {
          return next;
        }
      }
      if (ArrayPart.covers(table, kind, 0) && hasElement(table, kind, 0)) {
        return ZERO;
      }
      next = FIELDS;
    }
    if (next < HASH) {
      long record = ShapeRecord.of(vm, table);
      for (; next - FIELDS < ShapeRecord.fieldCount(record); next++) {
        if (fieldAt(table, record, next) != Word.NIL) {
          return next;
        }
      }
      next = HASH;
    }
    long hash = HashPart.of(table);
    long entry = hash == Word.NIL ? HashPart.NOT_FOUND : HashPart.nextEntry(hash, next - HASH);
    return entry == HashPart.NOT_FOUND ? END : HASH + entry;
  }

  private static boolean hasElement(long table, long kind, long index) {
    return kind != ArrayPart.VALUES
        || Vectors.get(ArrayPart.array(table), index, Regions.VALUE_ELEMENT) != Word.NIL;
  }

  private static long fieldAt(long table, long record, long position) {
    long location = Fields.locationOf(position - FIELDS, ShapeRecord.inlineCount(record));
    return Fields.load(table, location, Regions.FIELD);
  }

  @Helper
  @Pure
  @ReturnsWord
  public static long keyAt(long vm, long table, long position) {
    if (position >= HASH) {
      return HashPart.keyAt(HashPart.of(table), position - HASH);
    }
    return position >= FIELDS
        ? ShapeRecord.keyAt(ShapeRecord.of(vm, table), position - FIELDS)
        : Word.ofSmallInteger(position & ZERO - 1);
  }

  @Helper
  @Pure
  @ReturnsWord
  public static long valueAt(long vm, long table, long position) {
    if (position >= HASH) {
      return HashPart.valueAt(HashPart.of(table), position - HASH);
    }
    return position >= FIELDS
        ? fieldAt(table, ShapeRecord.of(vm, table), position)
        : ArrayPart.get(vm, table, ArrayPart.kind(table), position & ZERO - 1);
  }

  /** {@link #START} for nil, and {@link #END} for a key that the table has never had. */
  @Helper
  @Pure
  public static long positionOf(long vm, long table, long anyKey) {
    long key = Tables.normalize(vm, anyKey);
    if (key == Word.NIL) {
      return START;
    } else if (Word.isSmallInteger(key)) {
      long index = Word.asInteger(key);
      long capacity = ArrayPart.capacity(table);
      if (capacity > 0 && !Word.below(capacity, index)) {
        return index == 0 ? ZERO : index;
      }
    } else if (Values.isShortString(key)) {
      long location = Fields.locate(vm, table, key);
      if (location != 0) {
        return FIELDS
            + Fields.indexOf(location, ShapeRecord.inlineCount(ShapeRecord.of(vm, table)));
      }
    }
    long hash = HashPart.of(table);
    long entry = hash == Word.NIL ? HashPart.NOT_FOUND : HashPart.find(vm, hash, key);
    return entry == HashPart.NOT_FOUND ? END : HASH + entry;
  }

  /** The keys that are strings, for tools. */
  public static List<String> stringKeys(long vm, long table) {
    List<String> keys = new ArrayList<>();
    for (long at = advance(vm, table, START); at != END; at = advance(vm, table, at)) {
      if (Values.isString(keyAt(vm, table, at))) {
        keys.add(Strings.toJava(keyAt(vm, table, at)));
      }
    }
    return keys;
  }
}
