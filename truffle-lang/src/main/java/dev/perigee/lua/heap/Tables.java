package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.number.Arithmetic;

/**
 * Tables, and raw access by any key. Small integers go to the {@link ArrayPart}, names to {@link
 * Fields}, and all else to the {@link HashPart}.
 *
 * <pre>
 * 0   header: the flags are the array's kind, the descriptor is the shape
 * 8   identity, and the array's length
 * 16  metatable, or nil
 * 24  array
 * 32  overflow, or nil: a vector of the hash part (or nil) and the fields that are not inline
 * 40  inline fields
 * </pre>
 */
public final class Tables {
  static final int ARRAY = 24;
  static final int OVERFLOW = 32;
  static final int INLINE_FIELDS = 40;

  private Tables() {}

  /** An empty table, for the libraries. */
  public static long create(long vm) {
    Shape shape = ObjectSpace.of(vm).shapes().plain();
    return allocate(vm, shape.slot(), shape.family().inlineCount());
  }

  /** A table whose fields are all nil. */
  @ExplodeLoop
  public static long allocate(long vm, int shape, int inlineCount) {
    int size = INLINE_FIELDS + inlineCount * Long.BYTES;
    long table = allocateUnfilled(vm, shape, size);
    for (int offset = INLINE_FIELDS; offset < size; offset += Long.BYTES) {
      Memory.initValue(table, offset, Word.NIL, Regions.FIELD);
    }
    return table;
  }

  /** A table of this many bytes, whose inline fields the caller fills. */
  static long allocateUnfilled(long vm, int shape, int size) {
    long table = Allocation.bump(vm, size);
    Memory.storeByte(table, Header.KIND, Kind.TABLE, Region.FIXED);
    Memory.storeByte(table, Header.FLAGS, ArrayPart.VALUES, Regions.ARRAY_KIND);
    Memory.storeByte(table, Header.FORMAT, Header.RECORD | Header.DESCRIBED, Region.FIXED);
    Memory.storeByte(table, Header.WORDS, size / Long.BYTES, Region.FIXED);
    Fields.setShape(table, shape);
    Memory.storeInt(table, Header.HASH, 0, Regions.IDENTITY);
    ArrayPart.setLength(table, 0);
    Memory.initValue(table, Values.METATABLE, Word.NIL, Regions.METATABLE);
    Memory.initValue(table, ARRAY, Roots.fixed(vm, Roots.EMPTY_ARRAY), Regions.ARRAY);
    Memory.initValue(table, OVERFLOW, Word.NIL, Regions.OVERFLOW);
    return table;
  }

  static long overflow(long table) {
    return Memory.loadValue(table, OVERFLOW, Regions.OVERFLOW);
  }

  /** Whether all of the table's keys are in its array or its inline fields. */
  public static boolean isCompact(long table) {
    return overflow(table) == Word.NIL;
  }

  @Helper
  @Pure
  @ReturnsWord
  public static long get(long vm, long table, long key) {
    if (Values.isShortString(key)) {
      return Fields.get(vm, table, key);
    }
    long normal = normalize(vm, key);
    return Word.isSmallInteger(normal)
        ? getInteger(vm, table, Word.asInteger(normal))
        : HashPart.get(vm, table, normal);
  }

  @Helper
  @Pure
  @ReturnsWord
  public static long getInteger(long vm, long table, long index) {
    long kind = ArrayPart.kind(table);
    return ArrayPart.covers(table, kind, index)
        ? ArrayPart.get(vm, table, kind, index)
        : HashPart.get(vm, table, Word.ofInteger(vm, index));
  }

  public static long get(long vm, long table, String key) {
    return get(vm, table, Strings.of(vm, key));
  }

  /** For the interpreter and the libraries: it may invalidate compiled code. */
  public static void set(long vm, long table, long key, long value) {
    if (!trySet(vm, table, key, value)) {
      ObjectSpace.of(vm).shapes().of(table).watch().store(table, key, value);
    }
  }

  /** Makes the key a name, so that the table keeps a shape. */
  public static void set(long vm, long table, String key, long value) {
    long name = Strings.of(vm, key);
    ObjectSpace space = ObjectSpace.of(vm);
    if (!Values.isShortString(name)
        || value == Word.NIL
        || !space.shapes().tryDefine(table, space.constants().of(name), value)) {
      set(vm, table, name, value);
    }
  }

  /** Stores, unless compiled code may rely on this field; then it changes nothing. */
  @Helper
  public static boolean trySet(long vm, long table, long key, long value) {
    if (Values.isShortString(key)) {
      return Fields.trySet(vm, table, key, value);
    }
    long normal = normalize(vm, key);
    if (Word.isSmallInteger(normal)) {
      setInteger(vm, table, Word.asInteger(normal), value);
    } else if (normal == Word.NIL || Word.isFloat(key) && Double.isNaN(Word.asFloat(key))) {
      failOnKey(normal == Word.NIL);
    } else {
      HashPart.set(vm, table, normal, value);
    }
    return true;
  }

  @TruffleBoundary
  @Pure
  private static void failOnKey(boolean nil) {
    throw LuaError.here(nil ? "table index is nil" : "table index is NaN");
  }

  @Helper
  public static void setInteger(long vm, long table, long index, long value) {
    if (ArrayPart.trySet(vm, table, index, value)) {
      return;
    }
    long key = Word.ofInteger(vm, index);
    if (value != Word.NIL && HashPart.mustGrowFor(vm, table, key)) {
      ArrayGrowth.takeDenseKeys(vm, table, index);
      if (ArrayPart.trySet(vm, table, index, value)) {
        return;
      }
    }
    HashPart.set(vm, table, key, value);
  }

  /** A float with an integer value is that integer. */
  static long normalize(long vm, long key) {
    return Word.isFloat(key) && Arithmetic.isIntegral(Word.asFloat(key))
        ? Word.ofInteger(vm, (long) Word.asFloat(key))
        : key;
  }

  /** A border, as {@code #} gives it. */
  @Helper
  @Pure
  public static long length(long vm, long table) {
    long present = ArrayPart.length(table);
    long absent = present;
    if (present > 0 && getInteger(vm, table, present) == Word.NIL) {
      present = getInteger(vm, table, present - 1) == Word.NIL ? 0 : present - 1;
    } else {
      absent = present + 1;
      while (getInteger(vm, table, absent) != Word.NIL) {
        present = absent;
        if (present == Long.MAX_VALUE) {
          return present;
        }
        absent = present > Long.MAX_VALUE / 2 ? Long.MAX_VALUE : present * 2;
      }
    }
    while (absent - present > 1) {
      long middle = present + absent >>> 1;
      if (getInteger(vm, table, middle) == Word.NIL) {
        absent = middle;
      } else {
        present = middle;
      }
    }
    return present;
  }
}
