package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import com.oracle.truffle.api.utilities.TriState;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.lib.base.ToString;

/** A Lua value with identity, which stays good while the collector moves it. */
@ExportLibrary(InteropLibrary.class)
class LuaObject implements TruffleObject {
  private final Embedding embedding;
  private final int slot;
  private final boolean isFunction;

  LuaObject(Embedding embedding, long word) {
    this.embedding = embedding;
    isFunction = Values.isFunction(word);
    slot = embedding.leases().take(this, word);
  }

  final Embedding embedding() {
    return embedding;
  }

  /** Stale once Lua has run. */
  final long word() {
    return embedding.context().heap().slots().get(slot);
  }

  @ExportMessage
  @TruffleBoundary
  final boolean isExecutable() {
    return isFunction || Metamethod.CALL.of(embedding.context().vm(), word()) != Word.NIL;
  }

  @ExportMessage
  @TruffleBoundary
  final Object execute(Object[] arguments) throws UnsupportedMessageException {
    if (!isExecutable()) {
      throw UnsupportedMessageException.create();
    }
    return embedding.call(this, arguments);
  }

  @ExportMessage
  @TruffleBoundary
  final TriState isIdenticalOrUndefined(Object other) {
    return other instanceof LuaObject object
        ? TriState.valueOf(object.embedding == embedding && object.word() == word())
        : TriState.UNDEFINED;
  }

  @ExportMessage
  @TruffleBoundary
  final int identityHashCode() {
    return Long.hashCode(Values.pointer(embedding.context().vm(), word()));
  }

  @ExportMessage
  final boolean hasLanguage() {
    return true;
  }

  @ExportMessage
  final Class<LuaLanguage> getLanguage() {
    return LuaLanguage.class;
  }

  @ExportMessage
  @TruffleBoundary
  final Object toDisplayString(boolean allowSideEffects) {
    return allowSideEffects
        ? embedding.call(Operation.TO_STRING, this)
        : Utf8.decode(Strings.toJava(ToString.raw(embedding.context().vm(), word())));
  }
}
