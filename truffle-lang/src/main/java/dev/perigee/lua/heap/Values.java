package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.number.Arithmetic;

/** What applies to a value of any type. */
public final class Values {
  /** Where tables and userdata keep their metatable, or nil. */
  static final int METATABLE = Header.BODY;

  private Values() {}

  private static boolean is(long value, int kind) {
    return Word.isReference(value) && Header.kind(value) == kind;
  }

  public static boolean isTable(long value) {
    return is(value, Kind.TABLE);
  }

  public static boolean isFunction(long value) {
    return is(value, Kind.FUNCTION);
  }

  public static boolean isUserdata(long value) {
    return is(value, Kind.USERDATA);
  }

  public static boolean isThread(long value) {
    return is(value, Kind.THREAD);
  }

  public static boolean isShortString(long value) {
    return is(value, Kind.SHORT_STRING);
  }

  public static boolean isString(long value) {
    return Word.isReference(value) && Word.below(Header.kind(value) - Kind.SHORT_STRING, 2);
  }

  public static boolean isNumber(long value) {
    return Word.isFloat(value) || Word.isInteger(value);
  }

  /** A table or a full userdata. */
  public static boolean hasOwnMetatable(long value) {
    return Word.isReference(value) && Word.below(Header.kind(value) - Kind.TABLE, 2);
  }

  /** Of a number. */
  public static double toFloat(long number) {
    return Word.isFloat(number) ? Word.asFloat(number) : Word.asInteger(number);
  }

  /** Equality with no metamethod. */
  @Helper
  @Pure
  public static boolean rawEquals(long a, long b) {
    if (Word.isFloat(a)) {
      return Word.isFloat(b)
          ? Word.asFloat(a) == Word.asFloat(b)
          : Word.isInteger(b) && Arithmetic.equal(Word.asInteger(b), Word.asFloat(a));
    } else if (a == b) {
      return true;
    } else if (Word.isInteger(a)) {
      return Word.isFloat(b)
          ? Arithmetic.equal(Word.asInteger(a), Word.asFloat(b))
          : Word.isInteger(b) && Word.asInteger(a) == Word.asInteger(b);
    }
    return is(a, Kind.LONG_STRING) && is(b, Kind.LONG_STRING) && Strings.sameBytes(a, b);
  }

  /** A table, or nil. */
  public static long metatable(long vm, long value) {
    return hasOwnMetatable(value)
        ? ownMetatable(value)
        : sharedMetatable(vm, LuaType.indexOf(value));
  }

  /** Of a table or a userdata. */
  public static long ownMetatable(long object) {
    return Memory.loadValue(object, METATABLE, Regions.METATABLE);
  }

  /** Of the type with this ordinal. */
  public static long sharedMetatable(long vm, long type) {
    return Roots.get(vm, Roots.METATABLES + type * Long.BYTES);
  }

  /** For a metatable, or nil, with neither {@code __gc} nor {@code __mode}. */
  public static void setPlainMetatable(long vm, long object, long metatable) {
    Memory.storeValue(vm, object, METATABLE, metatable, Regions.METATABLE);
  }

  /** Sets any value's metatable, and tells the collector what follows from it. */
  public static void setMetatable(long vm, long value, long metatable) {
    if (!hasOwnMetatable(value)) {
      Roots.set(vm, Roots.METATABLES + (long) LuaType.indexOf(value) * Long.BYTES, metatable);
      return;
    }
    setPlainMetatable(vm, value, metatable);
    if (Metamethod.GC.in(vm, metatable) != Word.NIL) {
      ObjectSpace.of(vm).heap().registerFinalizer(value);
    }
    if (isTable(value) && Metamethod.MODE.in(vm, metatable) != Word.NIL) {
      ObjectSpace.of(vm).heap().registerWeak(value);
    }
  }

  /** A number that stays with a table, function, userdata or thread when it moves. Never zero. */
  public static long identity(long vm, long object) {
    return identityAt(vm, object, Header.HASH);
  }

  static long identityAt(long vm, long object, int offset) {
    long identity = Memory.loadInt(object, offset, Regions.IDENTITY);
    if (identity == 0) {
      long last = Memory.loadLong(vm, Roots.LAST_IDENTITY, Regions.IDENTITY);
      identity = last == 0xFFFF_FFFFL ? 1 : last + 1;
      Memory.storeLong(vm, Roots.LAST_IDENTITY, identity, Regions.IDENTITY);
      Memory.storeInt(object, offset, identity, Regions.IDENTITY);
    }
    return identity;
  }

  /** What {@code %p} shows: a stable stand-in for an address, or 0 for a value that has none. */
  public static long pointer(long vm, long value) {
    if (Word.isToken(value)) {
      return 0x4000_0000_0000L + Word.asToken(value) * 16;
    } else if (!Word.isReference(value) || Word.isInteger(value)) {
      return 0;
    } else if (isString(value)) {
      return 0x6000_0000_0000L + ObjectSpace.of(vm).constants().of(value).slot();
    }
    return 0x5500_0000_0000L + identity(vm, value) * 16;
  }
}
