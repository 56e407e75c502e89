package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Fields;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import org.jspecify.annotations.Nullable;

/** Reads any key, by the kinds of key and of array that it has seen. */
public final class KeyedReader extends Reader {
  private static final int INTEGER = SUBCLASS_PATH;
  private static final int INSIDE = SUBCLASS_PATH << 1;
  private static final int PAST_THE_END = SUBCLASS_PATH << 2;
  private static final int HASHED = SUBCLASS_PATH << 3;
  private static final int STRING = SUBCLASS_PATH << 4;
  private static final int OTHER = SUBCLASS_PATH << 5;

  private final CaseProfile kinds = new CaseProfile();
  private final NameProfile names = new NameProfile();
  @Children private final @Nullable FieldCache[] fields = new FieldCache[NameProfile.MAX_NAMES];

  public KeyedReader(Destination owner) {
    this(owner, 0);
  }

  private KeyedReader(Destination owner, int depth) {
    super(owner, depth);
  }

  /** Ends in the owner's {@code deliver}, or in a call. */
  public int index(long vm, long frame, long object, long key) {
    return read(vm, frame, object, key);
  }

  @Override
  long rawGet(long vm, long table, long key) {
    if (mayEnter(INTEGER) && Word.isInteger(key) && Word.isReference(table)) {
      enter(INTEGER);
      return element(vm, table, Word.asInteger(key), kinds.of(ArrayPart.kind(table)));
    }
    return byName(vm, table, key, names.of(vm, owner.function(), key));
  }

  private long byName(long vm, long table, long key, int name) {
    if (name != NameProfile.OTHER) {
      if (fields[name] == null) {
        CompilerDirectives.transferToInterpreterAndInvalidate();
        fields[name] =
            new FieldCache(owner.function(), names.name(name), FieldCache.Role.INSTANCE, null);
      }
      return fields[name].get(vm, table);
    } else if (!Values.isTable(table)) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
    } else if (mayEnter(STRING) && Values.isShortString(key)) {
      enter(STRING);
      return Fields.get(vm, table, key);
    }
    enter(OTHER);
    return Tables.get(vm, table, key);
  }

  private long element(long vm, long table, long index, int kind) {
    if (ArrayPart.covers(table, kind, index)) {
      enter(INSIDE);
      return ArrayPart.get(vm, table, kind, index);
    } else if (!hasEntered(HASHED) && Tables.isCompact(table)) {
      enter(PAST_THE_END);
      return Word.NIL;
    }
    enter(HASHED);
    return Tables.getInteger(vm, table, index);
  }

  @Override
  Reader createNext() {
    return new KeyedReader(owner, depth + 1);
  }
}
