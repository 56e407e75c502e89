package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;

/** The global table, as the context's bindings. */
@ExportLibrary(InteropLibrary.class)
final class Globals extends LuaTable {
  Globals(Embedding embedding) {
    super(embedding, embedding.context().globals());
  }

  @ExportMessage
  boolean isScope() {
    return true;
  }
}
