package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Word;
import java.util.Locale;

/** The metatable keys that the language and its libraries know. */
public enum Metamethod {
  INDEX,
  NEWINDEX,
  GC,
  MODE,
  LEN,
  EQ,
  ADD,
  SUB,
  MUL,
  MOD,
  POW,
  DIV,
  IDIV,
  BAND,
  BOR,
  BXOR,
  SHL,
  SHR,
  UNM,
  BNOT,
  LT,
  LE,
  CONCAT,
  CALL,
  CLOSE,
  METATABLE,
  NAME,
  PAIRS,
  TOSTRING;

  static final int COUNT = 29;

  /** Such as {@code add}. */
  public String event() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The Lua string, such as {@code __add}. */
  public long key(long vm) {
    return Roots.fixed(vm, Roots.METAMETHOD_NAMES + (long) ordinal() * Long.BYTES);
  }

  /** This entry of a value's metatable, or nil. */
  public long of(long vm, long value) {
    return in(vm, Values.metatable(vm, value));
  }

  /** This entry of a metatable that may be nil. */
  public long in(long vm, long metatable) {
    return metatable == Word.NIL ? Word.NIL : Fields.get(vm, metatable, key(vm));
  }
}
