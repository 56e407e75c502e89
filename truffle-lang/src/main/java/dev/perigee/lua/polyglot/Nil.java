package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;

/** Lua's nil, as the host sees it. */
@ExportLibrary(InteropLibrary.class)
final class Nil implements TruffleObject {
  static final Nil INSTANCE = new Nil();

  private Nil() {}

  @ExportMessage
  boolean isNull() {
    return true;
  }

  @ExportMessage
  boolean hasLanguage() {
    return true;
  }

  @ExportMessage
  Class<LuaLanguage> getLanguage() {
    return LuaLanguage.class;
  }

  @ExportMessage
  String toDisplayString(boolean allowSideEffects) {
    return "nil";
  }
}
