package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;

/** The basic types. */
public enum LuaType {
  NIL("nil"),
  BOOLEAN("boolean"),
  NUMBER("number"),
  STRING("string"),
  TABLE("table"),
  FUNCTION("function"),
  USERDATA("userdata"),
  THREAD("thread"),
  LIGHT_USERDATA("userdata");

  static final int COUNT = 9;

  private static final LuaType[] ALL = values();

  private final String text;

  LuaType(String text) {
    this.text = text;
  }

  public static LuaType of(long value) {
    return ALL[indexOf(value)];
  }

  /** The ordinal of a value's type, in a form that compiles. */
  public static int indexOf(long value) {
    if (Word.isReference(value)) {
      long kind = Header.kind(value);
      if (kind == Kind.TABLE) {
        return TABLE.ordinal();
      } else if (kind == Kind.WIDE_INTEGER) {
        return NUMBER.ordinal();
      } else if (kind <= Kind.LONG_STRING) {
        return STRING.ordinal();
      } else if (kind == Kind.FUNCTION) {
        return FUNCTION.ordinal();
      }
      return kind == Kind.USERDATA ? USERDATA.ordinal() : THREAD.ordinal();
    } else if (value == Word.NIL) {
      return NIL.ordinal();
    } else if (!Word.below(value, Word.FLOAT_OFFSET)) {
      return NUMBER.ordinal();
    }
    return Word.isToken(value) ? LIGHT_USERDATA.ordinal() : BOOLEAN.ordinal();
  }

  /** The string that {@code type} returns for a value. */
  public static long nameOf(long vm, long value) {
    return nameAt(vm, indexOf(value));
  }

  /** The string that {@code type} returns for values of this type. */
  public long name(long vm) {
    return nameAt(vm, ordinal());
  }

  private static long nameAt(long vm, long index) {
    return Roots.fixed(vm, Roots.TYPE_NAMES + index * Long.BYTES);
  }

  /** The name that {@code type} gives. */
  public String text() {
    return text;
  }
}
