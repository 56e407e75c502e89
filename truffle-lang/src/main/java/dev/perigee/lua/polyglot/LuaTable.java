package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.InvalidArrayIndexException;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.interop.UnknownKeyException;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Traversal;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.Utf8;
import java.util.ArrayList;
import java.util.List;

/**
 * A table. Its members are its string keys, its hash entries are all its keys, and its array
 * elements run to its length, index 0 being Lua's 1. Metamethods apply, except in lists of keys.
 * Where none can apply, an access needs no call.
 */
@ExportLibrary(InteropLibrary.class)
class LuaTable extends LuaObject {
  LuaTable(Embedding embedding, long word) {
    super(embedding, word);
  }

  private long vm() {
    return embedding().context().vm();
  }

  private boolean isPlain() {
    return embedding().isQuiet() && Values.ownMetatable(word()) == Word.NIL;
  }

  @TruffleBoundary
  private Object get(Object key) {
    try {
      if (isPlain()) {
        Marshal marshal = embedding().marshal();
        return marshal.toHost(Tables.get(vm(), word(), marshal.toLua(key)));
      }
    } catch (HeapExhausted expected) {
      // A call can collect, and can report.
    }
    return embedding().call(Operation.GET, this, key);
  }

  @TruffleBoundary
  private void set(Object key, Object value) {
    try {
      if (isPlain()) {
        Marshal marshal = embedding().marshal();
        Tables.set(vm(), word(), marshal.toLua(key), marshal.toLua(value));
        return;
      }
    } catch (HeapExhausted | LuaError expected) {
      // A call can collect, and can report.
    }
    embedding().call(Operation.SET, this, key, value);
  }

  /** Keys and values in turn, as they are now. */
  @TruffleBoundary
  private Object[] entries() {
    long vm = vm();
    long table = word();
    List<Object> entries = new ArrayList<>();
    for (long at = Traversal.advance(vm, table, Traversal.START);
        at != Traversal.END;
        at = Traversal.advance(vm, table, at)) {
      entries.add(embedding().marshal().toHost(Traversal.keyAt(vm, table, at)));
      entries.add(embedding().marshal().toHost(Traversal.valueAt(vm, table, at)));
    }
    return entries.toArray();
  }

  @ExportMessage(name = "hasMembers")
  @ExportMessage(name = "hasHashEntries")
  final boolean hasKeys() {
    return true;
  }

  @ExportMessage
  @TruffleBoundary
  final Object getMembers(boolean includeInternal) {
    return new ValueArray(Traversal.stringKeys(vm(), word()).stream().map(Utf8::decode).toArray());
  }

  @ExportMessage(name = "isMemberReadable")
  @ExportMessage(name = "isMemberModifiable")
  @ExportMessage(name = "isMemberRemovable")
  final boolean has(String member) {
    return hasEntry(member);
  }

  @ExportMessage
  final boolean isMemberInsertable(String member) {
    return !has(member);
  }

  @ExportMessage
  final Object readMember(String member) throws UnknownIdentifierException {
    Object value = get(member);
    if (value == Nil.INSTANCE) {
      throw UnknownIdentifierException.create(member);
    }
    return value;
  }

  @ExportMessage
  final void writeMember(String member, Object value) {
    set(member, value);
  }

  @ExportMessage
  final void removeMember(String member) throws UnknownIdentifierException {
    readMember(member);
    set(member, Nil.INSTANCE);
  }

  @ExportMessage
  @TruffleBoundary
  final boolean isMemberInvocable(String member) {
    return InteropLibrary.getUncached().isExecutable(get(member));
  }

  /** As with a dot: the table is not passed. */
  @ExportMessage
  @TruffleBoundary
  final Object invokeMember(String member, Object[] arguments)
      throws UnknownIdentifierException, UnsupportedMessageException {
    Object callee = readMember(member);
    if (!InteropLibrary.getUncached().isExecutable(callee)) {
      throw UnsupportedMessageException.create();
    }
    return embedding().call(callee, arguments);
  }

  /** A record is no array, or Java would take it for an empty list wherever it has the choice. */
  @ExportMessage
  @TruffleBoundary
  final boolean hasArrayElements() {
    return Tables.length(vm(), word()) > 0
        || Metamethod.LEN.of(vm(), word()) != Word.NIL
        || Traversal.advance(vm(), word(), Traversal.START) == Traversal.END;
  }

  @TruffleBoundary
  private long length() {
    return isPlain()
        ? Tables.length(vm(), word())
        : (Long) embedding().call(Operation.LENGTH, this);
  }

  @ExportMessage
  final long getArraySize() throws UnsupportedMessageException {
    requireArray();
    return length();
  }

  private void requireArray() throws UnsupportedMessageException {
    if (!hasArrayElements()) {
      throw UnsupportedMessageException.create();
    }
  }

  @ExportMessage(name = "isArrayElementReadable")
  @ExportMessage(name = "isArrayElementModifiable")
  @ExportMessage(name = "isArrayElementRemovable")
  final boolean isElement(long index) {
    return index >= 0 && index < length();
  }

  @ExportMessage
  final boolean isArrayElementInsertable(long index) {
    return hasArrayElements() && index == length();
  }

  private void requireElement(long index)
      throws InvalidArrayIndexException, UnsupportedMessageException {
    if (!isElement(index)) {
      requireArray();
      throw InvalidArrayIndexException.create(index);
    }
  }

  @ExportMessage
  final Object readArrayElement(long index)
      throws InvalidArrayIndexException, UnsupportedMessageException {
    requireElement(index);
    return get(index + 1);
  }

  @ExportMessage
  final void writeArrayElement(long index, Object value)
      throws InvalidArrayIndexException, UnsupportedMessageException {
    if (!isArrayElementInsertable(index)) {
      requireElement(index);
    }
    set(index + 1, value);
  }

  /** Closes the gap, as {@code table.remove} does. */
  @ExportMessage
  final void removeArrayElement(long index)
      throws InvalidArrayIndexException, UnsupportedMessageException {
    requireElement(index);
    long length = length();
    for (long key = index + 1; key < length; key++) {
      set(key, get(key + 1));
    }
    set(length, Nil.INSTANCE);
  }

  @ExportMessage
  @TruffleBoundary
  final long getHashSize() {
    long size = 0;
    for (long at = Traversal.advance(vm(), word(), Traversal.START);
        at != Traversal.END;
        at = Traversal.advance(vm(), word(), at)) {
      size++;
    }
    return size;
  }

  @ExportMessage(name = "isHashEntryReadable")
  @ExportMessage(name = "isHashEntryModifiable")
  @ExportMessage(name = "isHashEntryRemovable")
  final boolean hasEntry(Object key) {
    return get(key) != Nil.INSTANCE;
  }

  @ExportMessage
  final boolean isHashEntryInsertable(Object key) {
    return !hasEntry(key);
  }

  @ExportMessage
  final Object readHashValue(Object key) throws UnknownKeyException {
    Object value = get(key);
    if (value == Nil.INSTANCE) {
      throw UnknownKeyException.create(key);
    }
    return value;
  }

  @ExportMessage
  final void writeHashEntry(Object key, Object value) {
    set(key, value);
  }

  @ExportMessage
  final void removeHashEntry(Object key) throws UnknownKeyException {
    readHashValue(key);
    set(key, Nil.INSTANCE);
  }

  @ExportMessage
  final Object getHashEntriesIterator() {
    return new Entries(entries());
  }
}
