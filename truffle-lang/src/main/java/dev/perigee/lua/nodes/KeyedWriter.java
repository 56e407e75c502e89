package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import org.jspecify.annotations.Nullable;

/** Writes any key, by the kinds of key and of array that it has seen. */
final class KeyedWriter extends Writer {
  private static final int INTEGER = SUBCLASS_PATH;
  private static final int INSIDE = SUBCLASS_PATH << 1;
  private static final int INDEX_ZERO = SUBCLASS_PATH << 2;
  private static final int METATABLE = SUBCLASS_PATH << 3;
  private static final int REMOVAL = SUBCLASS_PATH << 4;
  private static final int APPEND = SUBCLASS_PATH << 5;
  private static final int RESHAPE = SUBCLASS_PATH << 6;
  private static final int OTHER = SUBCLASS_PATH << 7;

  private final CaseProfile kinds = new CaseProfile();
  private final NameProfile names = new NameProfile();
  @Children private final @Nullable FieldWriter[] fields = new FieldWriter[NameProfile.MAX_NAMES];

  KeyedWriter(ScriptNode owner, int depth) {
    super(owner, depth);
  }

  @Override
  boolean tryStore(long vm, long table, long key, long value) {
    if (mayEnter(INTEGER) && Word.isInteger(key) && Word.isReference(table)) {
      enter(INTEGER);
      return tryStore(vm, table, Word.asInteger(key), value, kinds.of(ArrayPart.kind(table)));
    }
    return tryStoreByName(vm, table, key, value, names.of(vm, owner.function, key));
  }

  private boolean tryStoreByName(long vm, long table, long key, long value, int name) {
    if (name == NameProfile.OTHER) {
      enter(OTHER);
      return tryGenericStore(vm, table, key, value);
    } else if (fields[name] == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      fields[name] = new FieldWriter(owner, names.name(name), depth);
    }
    return fields[name].tryStore(vm, table, key, value);
  }

  private boolean tryStore(long vm, long table, long index, long value, int kind) {
    if (owns(table, kind, index)) {
      if (kind == ArrayPart.VALUES) {
        return tryReplace(vm, table, index, value);
      } else if (ArrayPart.accepts(kind, value)) {
        enter(INSIDE);
        ArrayPart.put(vm, table, kind, index, value);
        return true;
      }
    } else if (mayEnter(APPEND) && canAppend(table, kind, index, value)) {
      enter(APPEND);
      if (intercepts(vm, table)) {
        return false;
      }
      ArrayPart.put(vm, table, kind, index, value);
      ArrayPart.setLength(table, index);
      return true;
    }
    enter(RESHAPE);
    if (hasEntered(INSIDE | APPEND)) {
      Control.unlikely();
    }
    if (intercepts(vm, table) && Tables.getInteger(vm, table, index) == Word.NIL) {
      return false;
    }
    Tables.setInteger(vm, table, index, value);
    return true;
  }

  private boolean owns(long table, int kind, long index) {
    if (CompilerDirectives.inInterpreter() && index == 0) {
      enter(INDEX_ZERO);
    }
    return kind == ArrayPart.VALUES && hasEntered(INDEX_ZERO)
        ? ArrayPart.length(table) != 0 && ArrayPart.covers(table, kind, index)
        : ArrayPart.owns(table, kind, index);
  }

  private static boolean canAppend(long table, int kind, long index, long value) {
    return (kind == ArrayPart.VALUES ? value != Word.NIL : index == ArrayPart.length(table) + 1)
        && Word.below(index - 1, ArrayPart.capacity(table))
        && ArrayPart.accepts(kind, value);
  }

  private boolean tryReplace(long vm, long table, long index, long value) {
    enter(INSIDE);
    if (Values.ownMetatable(table) != Word.NIL) {
      enter(METATABLE);
      if (ArrayPart.get(vm, table, ArrayPart.VALUES, index) == Word.NIL && intercepts(vm, table)) {
        return false;
      }
    }
    // The length may overstate, so compiled code that has seen no removal need not look for one.
    if (mayEnter(REMOVAL) && value == Word.NIL && index == ArrayPart.length(table)) {
      enter(REMOVAL);
      ArrayPart.setLength(table, index - 1);
    }
    ArrayPart.put(vm, table, ArrayPart.VALUES, index, value);
    return true;
  }

  @Override
  Writer createNext() {
    return new KeyedWriter(owner, depth + 1);
  }
}
