package dev.perigee.lua.nodes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaFunction;

/** Finds one metamethod of the values that one place sees. */
public final class MetamethodLookup extends ProfiledNode {
  private static final int OWN = 1;
  private static final int STRING = 2;
  private static final int OTHER = 4;
  private static final int NO_METATABLE = 8;
  private static final int METATABLE = 16;
  private static final int STRING_TYPE = LuaType.STRING.ordinal();

  @Child private FieldCache field;

  public MetamethodLookup(LuaFunction function, Metamethod event) {
    LuaContext context = function.context();
    HeapConstant key = context.space().constants().of(event.key(context.vm()));
    field = new FieldCache(function, key, FieldCache.Role.METATABLE, null);
  }

  /** The metamethod of any value, or nil. */
  public long of(long vm, long value) {
    if (mayEnter(STRING) && Values.isString(value)) {
      enter(STRING);
      return in(vm, Values.sharedMetatable(vm, STRING_TYPE));
    } else if (Values.hasOwnMetatable(value)) {
      enter(OWN);
      return ofTable(vm, value);
    }
    enter(OTHER);
    return in(vm, Values.metatable(vm, value));
  }

  public long ofTable(long vm, long table) {
    return in(vm, Values.ownMetatable(table));
  }

  /** The entry of a metatable that may be nil. */
  public long in(long vm, long metatable) {
    if (metatable == Word.NIL) {
      enter(NO_METATABLE);
      return Word.NIL;
    }
    enter(METATABLE);
    return field.getFromTable(vm, metatable);
  }
}
