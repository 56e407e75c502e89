package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.InvalidArrayIndexException;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.interop.UnsupportedTypeException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import dev.perigee.lua.heap.Traversal;
import dev.perigee.lua.host.Utf8;
import java.util.List;

/**
 * A table. Its members are its string keys, and its array elements run to its length, index 0 being
 * Lua's 1. Metamethods apply, except in the list of members.
 */
@ExportLibrary(InteropLibrary.class)
class LuaTable extends LuaObject {
  LuaTable(Embedding embedding, long word) {
    super(embedding, word);
  }

  @ExportMessage
  final boolean hasMembers() {
    return true;
  }

  @ExportMessage
  @TruffleBoundary
  final Object getMembers(boolean includeInternal) {
    List<String> keys = Traversal.stringKeys(embedding().context().vm(), word());
    return new ValueArray(keys.stream().map(Utf8::decode).toArray());
  }

  @ExportMessage(name = "isMemberReadable")
  @ExportMessage(name = "isMemberModifiable")
  @ExportMessage(name = "isMemberRemovable")
  final boolean has(String member) {
    return (Boolean) embedding().query(Operation.HAS, this, member);
  }

  @ExportMessage
  final boolean isMemberInsertable(String member) {
    return !has(member);
  }

  @ExportMessage
  final Object readMember(String member) throws UnknownIdentifierException {
    Object value = embedding().query(Operation.GET, this, member);
    if (value == Nil.INSTANCE) {
      throw UnknownIdentifierException.create(member);
    }
    return value;
  }

  @ExportMessage
  final void writeMember(String member, Object value) throws UnsupportedTypeException {
    embedding().apply(Operation.SET, this, member, value);
  }

  @ExportMessage
  final void removeMember(String member) throws UnknownIdentifierException {
    readMember(member);
    embedding().query(Operation.SET, this, member, Nil.INSTANCE);
  }

  @ExportMessage
  boolean hasArrayElements() {
    return true;
  }

  @ExportMessage
  final long getArraySize() {
    return (Long) embedding().query(Operation.LENGTH, this);
  }

  @ExportMessage(name = "isArrayElementReadable")
  @ExportMessage(name = "isArrayElementModifiable")
  final boolean isElement(long index) {
    return index >= 0 && index < getArraySize();
  }

  @ExportMessage
  final boolean isArrayElementInsertable(long index) {
    return index == getArraySize();
  }

  @ExportMessage
  final Object readArrayElement(long index) throws InvalidArrayIndexException {
    if (!isElement(index)) {
      throw InvalidArrayIndexException.create(index);
    }
    return embedding().query(Operation.GET, this, index + 1);
  }

  @ExportMessage
  final void writeArrayElement(long index, Object value)
      throws InvalidArrayIndexException, UnsupportedTypeException {
    if (index < 0 || index > getArraySize()) {
      throw InvalidArrayIndexException.create(index);
    }
    embedding().apply(Operation.SET, this, index + 1, value);
  }
}
