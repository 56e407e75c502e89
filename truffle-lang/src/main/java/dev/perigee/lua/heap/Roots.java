package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import java.util.function.LongUnaryOperator;

/** Lua's part of the context block: first the roots, then raw fields. */
public final class Roots {
  static final int EMPTY_ARRAY = Vm.LANGUAGE_FIELDS;

  /** An array of the 256 strings of one byte, then the empty string. */
  static final int CHARACTERS = EMPTY_ARRAY + 8;

  public static final int REGISTRY = CHARACTERS + 8;
  public static final int GLOBALS = REGISTRY + 8;

  /** The running coroutine's to-be-closed values, latest first, as a {@link Pairs} list. */
  public static final int TO_CLOSE = GLOBALS + 8;

  /** The cache of compiled patterns, or nil. A full collection clears it. */
  public static final int PATTERNS = TO_CLOSE + 8;

  /** For each {@link LuaType}, the metatable that its values share. */
  static final int METATABLES = PATTERNS + 8;

  /** For each {@link LuaType}, its name. */
  static final int TYPE_NAMES = METATABLES + LuaType.COUNT * 8;

  /** For each {@link Metamethod}, its key. */
  static final int METAMETHOD_NAMES = TYPE_NAMES + LuaType.COUNT * 8;

  private static final int END = METAMETHOD_NAMES + Metamethod.COUNT * 8;

  static final int LAST_IDENTITY = END;
  static final int HASH_SEED = LAST_IDENTITY + 8;

  /** Two {@link StringTable}s. */
  static final int YOUNG_STRINGS = HASH_SEED + 8;

  static final int OLD_STRINGS = YOUNG_STRINGS + StringTable.FIELD_BYTES;

  public static final int NESTING = OLD_STRINGS + StringTable.FIELD_BYTES;

  /** Four words. */
  public static final int RANDOM_STATE = NESTING + 8;

  private Roots() {}

  public static long get(long vm, long root) {
    return Memory.loadValue(vm, root, Regions.ROOT);
  }

  /** For a root that is set once, when the context is made. */
  static long fixed(long vm, long root) {
    return Memory.loadValue(vm, root, Region.FIXED);
  }

  public static void set(long vm, long root, long word) {
    Memory.initValue(vm, root, word, Regions.ROOT);
  }

  static void clear(long vm) {
    for (int root = EMPTY_ARRAY; root < END; root += Long.BYTES) {
      set(vm, root, Word.NIL);
    }
  }

  static void update(long vm, LongUnaryOperator relocate) {
    for (int root = EMPTY_ARRAY; root < END; root += Long.BYTES) {
      set(vm, root, relocate.applyAsLong(get(vm, root)));
    }
  }
}
