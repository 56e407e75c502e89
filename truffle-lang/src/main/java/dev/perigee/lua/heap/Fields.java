package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;

/**
 * Access by short string when the shape is not known in advance, through a cache of what each
 * {@link Shape} says of each name. Strings that are no name share one entry, as name 0.
 *
 * <p>A <em>location</em> is a field's offset in the table, or its negated offset in the overflow
 * vector. An <em>answer</em> has a location or 0 in its high half; in its low half are flags and,
 * for an absent key, the shape to which adding it leads, if that is known.
 */
public final class Fields {
  /** Answer flag: short strings that the shape lacks may be in the hash part. */
  static final int OPEN = 1;

  /** Answer flag: a store has to go through the table's {@link Watch}. */
  static final int WATCHED = 2;

  private static final long SUCCESSOR = 0xFFFF_FFF0L;
  private static final int CACHE_BITS = 14;
  private static final int ENTRY_BYTES = 16;

  private Fields() {}

  /** Any object has a descriptor, and only a table's can be the slot of a shape. */
  public static long shape(long object) {
    return Memory.loadInt(object, Header.DESCRIPTOR, Regions.SHAPE);
  }

  public static void setShape(long table, long shape) {
    Memory.storeInt(table, Header.DESCRIPTOR, shape, Regions.SHAPE);
  }

  static long locationOf(long index, long inlineCount) {
    return index < inlineCount
        ? Tables.INLINE_FIELDS + index * Long.BYTES
        : -Vectors.offsetOf(index - inlineCount + 1);
  }

  static long indexOf(long location, long inlineCount) {
    return location > 0
        ? location - Tables.INLINE_FIELDS >>> 3
        : inlineCount + (-location - Vectors.offsetOf(1) >>> 3);
  }

  public static long load(long table, long location, Region region) {
    return location > 0
        ? Memory.loadValue(table, location, region)
        : Memory.loadValue(Tables.overflow(table), -location, region);
  }

  public static void store(long vm, long table, long location, long value, Region region) {
    if (location > 0) {
      Memory.storeValue(vm, table, location, value, region);
    } else {
      Memory.storeValue(vm, Tables.overflow(table), -location, value, region);
    }
  }

  /** Makes sure that a new field's location exists. */
  public static void makeRoom(long vm, long table, long location) {
    if (location < 0) {
      ensureOverflow(vm, table, (-location - Header.BODY) / Long.BYTES + 1);
    }
  }

  @Helper
  @ReturnsWord
  static long ensureOverflow(long vm, long table, long length) {
    long old = Tables.overflow(table);
    long oldLength = old == Word.NIL ? 0 : Header.length(old);
    if (oldLength >= length) {
      return old;
    }
    long overflow = Vectors.grown(vm, old, oldLength, length * 2 - 1, Regions.FIELD);
    Memory.storeValue(vm, table, Tables.OVERFLOW, overflow, Regions.OVERFLOW);
    return overflow;
  }

  /** The raw value for a short string. */
  @Helper
  @Pure
  @ReturnsWord
  public static long get(long vm, long table, long key) {
    long answer = ask(vm, table, key);
    if (answer >> 32 != 0) {
      return load(table, answer >> 32, Regions.FIELD);
    }
    return (answer & OPEN) == 0 ? Word.NIL : HashPart.getShortString(table, key);
  }

  /** As {@link Tables#trySet}, for a short string. */
  @Helper
  public static boolean trySet(long vm, long table, long key, long value) {
    long answer = ask(vm, table, key);
    if ((answer & WATCHED) != 0) {
      return trySetUnseen(vm, table, key, value, answer >> 32);
    } else if (answer >> 32 == 0 && (answer & OPEN) == 0) {
      if (value == Word.NIL) {
        return true;
      }
      long successor = answer & SUCCESSOR;
      successor = successor != 0 ? successor : findSuccessor(vm, shape(table), Strings.name(key));
      answer = answer(vm, successor, Strings.name(key));
      makeRoom(vm, table, answer >> 32);
      setShape(table, successor);
    }
    if (answer >> 32 == 0) {
      HashPart.set(vm, table, key, value);
    } else {
      store(vm, table, answer >> 32, value, Regions.FIELD);
    }
    return true;
  }

  /** Carries out a store to a watched table if it leaves every field as it is. */
  private static boolean trySetUnseen(long vm, long table, long key, long value, long location) {
    if (location != 0) {
      return load(table, location, Regions.FIELD) == value;
    } else if (HashPart.getShortString(table, key) == Word.NIL) {
      return value == Word.NIL;
    }
    // It went there before it was a name, and a traversal may be passing over it.
    HashPart.set(vm, table, key, value);
    return true;
  }

  /** The key's location, or 0. */
  static long locate(long vm, long table, long key) {
    return ask(vm, table, key) >> 32;
  }

  private static long ask(long vm, long table, long key) {
    return answer(vm, shape(table), Strings.name(key));
  }

  private static long answer(long vm, long shape, long name) {
    long entry = entryOf(shape, name);
    if (!holds(vm, entry, shape, name)) {
      Control.unlikely();
      entry ^= ENTRY_BYTES;
      if (!holds(vm, entry, shape, name)) {
        return fill(vm, shape, name);
      }
    }
    return Memory.loadLong(vm, entry + Long.BYTES, Regions.LOOKUP);
  }

  private static boolean holds(long vm, long entry, long shape, long name) {
    return Memory.loadLong(vm, entry, Regions.LOOKUP) == (shape << 32 | name);
  }

  /** Where an answer is put. The one that it displaces moves to the other entry of the pair. */
  private static long entryOf(long shape, long name) {
    long index = (shape << 32 | name) * 0x9E37_79B9_7F4A_7C15L >>> Long.SIZE - CACHE_BITS;
    return Vm.LANGUAGE_TABLES + index * ENTRY_BYTES;
  }

  @TruffleBoundary
  @Pure
  private static long fill(long vm, long shape, long name) {
    long answer = ObjectSpace.of(vm).shapes().at((int) shape).answer((int) name);
    long entry = entryOf(shape, name);
    for (int at = 0; at < ENTRY_BYTES; at += Long.BYTES) {
      long displaced = Memory.loadLong(vm, entry + at, Regions.LOOKUP);
      Memory.storeLong(vm, (entry ^ ENTRY_BYTES) + at, displaced, Regions.LOOKUP);
    }
    Memory.storeLong(vm, entry, shape << 32 | name, Regions.LOOKUP);
    Memory.storeLong(vm, entry + Long.BYTES, answer, Regions.LOOKUP);
    return answer;
  }

  @TruffleBoundary
  @Pure
  private static long findSuccessor(long vm, long shape, long name) {
    Shapes shapes = ObjectSpace.of(vm).shapes();
    Shape successor = shapes.successorForVariableKey(shapes.at((int) shape), (int) name);
    forget(vm, shape, name);
    return successor.slot();
  }

  /** Drops one answer that has changed. */
  static void forget(long vm, long shape, long name) {
    Memory.storeLong(vm, entryOf(shape, name), 0, Regions.LOOKUP);
    Memory.storeLong(vm, entryOf(shape, name) ^ ENTRY_BYTES, 0, Regions.LOOKUP);
  }

  /** Drops every answer; needed before the slots of dead shapes and names are used again. */
  static void forgetAll(long vm) {
    Memory.fill(vm + Vm.LANGUAGE_TABLES, ENTRY_BYTES << CACHE_BITS, (byte) 0);
  }
}
