package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;

/**
 * The heap's side of a {@link Shape}: its keys in order, for traversal, and its parent, to keep it
 * alive. A line of shapes shares one vector of keys.
 */
final class ShapeRecord {
  private static final int INLINE_COUNT = Header.HASH;
  private static final int FIELD_COUNT = Header.LENGTH;
  private static final int PARENT = 16;
  private static final int KEYS = 24;
  private static final int WORDS = 4;

  private ShapeRecord() {}

  /** A record with the keys of its parent, which is nil for a root. */
  static long create(long vm, long parent) {
    boolean root = parent == Word.NIL;
    long record = Allocation.record(vm, Kind.INTERNAL, WORDS);
    Memory.storeInt(record, INLINE_COUNT, root ? 0 : inlineCount(parent), Regions.LOOKUP);
    Memory.storeInt(record, FIELD_COUNT, root ? 0 : fieldCount(parent), Regions.LOOKUP);
    Memory.initValue(record, PARENT, parent, Regions.LOOKUP);
    long keys = root ? Roots.fixed(vm, Roots.EMPTY_ARRAY) : keys(parent);
    Memory.initValue(record, KEYS, keys, Regions.LOOKUP);
    return record;
  }

  static void addKey(long vm, long record, long key, boolean inline) {
    if (key == Metamethod.MODE.key(vm)) {
      ObjectSpace.of(vm).heap().expectWeak();
    }
    long count = fieldCount(record);
    long keys = keys(record);
    if (count == 0 || count == Header.length(keys) || keyAt(record, count) != Word.NIL) {
      keys = Vectors.grown(vm, keys, count, count * 2 + 2, Regions.LOOKUP);
      Memory.storeValue(vm, record, KEYS, keys, Regions.LOOKUP);
    }
    Vectors.set(vm, keys, count, key, Regions.LOOKUP);
    Memory.storeInt(record, FIELD_COUNT, count + 1, Regions.LOOKUP);
    if (inline) {
      Memory.storeInt(record, INLINE_COUNT, count + 1, Regions.LOOKUP);
    }
  }

  static long of(long vm, long table) {
    return Memory.loadValue(vm, Fields.shape(table), Regions.LOOKUP);
  }

  static long fieldCount(long record) {
    return Memory.loadInt(record, FIELD_COUNT, Regions.LOOKUP);
  }

  static long inlineCount(long record) {
    return Memory.loadInt(record, INLINE_COUNT, Regions.LOOKUP);
  }

  static long keyAt(long record, long index) {
    return Vectors.get(keys(record), index, Regions.LOOKUP);
  }

  private static long keys(long record) {
    return Memory.loadValue(record, KEYS, Regions.LOOKUP);
  }
}
