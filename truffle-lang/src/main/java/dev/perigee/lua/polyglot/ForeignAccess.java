package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import org.jspecify.annotations.Nullable;

/**
 * Lua's indexing of a host value. An integer names an array element, counted from 1. Any key names
 * an entry of a map. A string that is not such a key names a member.
 */
record ForeignAccess(Object object, ForeignType type, InteropLibrary interop) {
  Object get(TruffleLanguage.Env env, Object key) throws InteropException {
    if (key instanceof Long index && interop.hasArrayElements(object)) {
      return interop.isArrayElementReadable(object, index - 1)
          ? interop.readArrayElement(object, index - 1)
          : Nil.INSTANCE;
    }
    boolean isMap = interop.hasHashEntries(object);
    if (isMap && key != Nil.INSTANCE) {
      Object present = presentKey(key);
      if (present != null) {
        return interop.readHashValue(object, present);
      }
    }
    return key instanceof String name ? member(env, name, isMap) : Nil.INSTANCE;
  }

  private Object member(TruffleLanguage.Env env, String name, boolean isMap)
      throws InteropException {
    Object owner = env.isHostSymbol(object) ? object : null;
    if (owner != null && name.equals(Method.CONSTRUCTOR)) {
      return type.method(name, owner, true);
    } else if (!interop.isMemberReadable(object, name)) {
      return Nil.INSTANCE;
    }
    Object value = interop.readMember(object, name);
    return env.isHostFunction(value) && env.isHostObject(object)
        ? type.method(name, owner, !isMap)
        : value;
  }

  /** Lua's integers are {@code Long}s, but Java's maps mostly have {@code Integer} keys. */
  private @Nullable Object presentKey(Object key) {
    if (interop.isHashEntryExisting(object, key)) {
      return key;
    }
    return key instanceof Long number
            && number == number.intValue()
            && interop.isHashEntryExisting(object, number.intValue())
        ? (Object) number.intValue()
        : null;
  }

  /** Nil removes an entry of a map, or a list's last element. */
  Object set(Object key, Object value) throws InteropException {
    if (key instanceof Long index && interop.hasArrayElements(object)) {
      setElement(index - 1, value);
    } else if (interop.hasHashEntries(object) && key != Nil.INSTANCE) {
      Object present = presentKey(key);
      if (value != Nil.INSTANCE) {
        interop.writeHashEntry(object, present == null ? key : present, value);
      } else if (present != null) {
        interop.removeHashEntry(object, present);
      }
    } else if (!(key instanceof String name)) {
      throw UnsupportedMessageException.create();
    } else if (value == Nil.INSTANCE && interop.isMemberRemovable(object, name)) {
      interop.removeMember(object, name);
    } else {
      interop.writeMember(object, name, value);
    }
    return Nil.INSTANCE;
  }

  private void setElement(long index, Object value) throws InteropException {
    long size = value == Nil.INSTANCE ? interop.getArraySize(object) : -1;
    if (size > 0 && index == size - 1 && interop.isArrayElementRemovable(object, index)) {
      interop.removeArrayElement(object, index);
    } else if (size < 0 || index < size) {
      interop.writeArrayElement(object, index, value);
    }
  }

  long length() throws UnsupportedMessageException {
    return interop.hasArrayElements(object)
        ? interop.getArraySize(object)
        : interop.getHashSize(object);
  }
}
