package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Fields;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;

/** Follows chains of {@code __index} or {@code __newindex} that are too long for a step each. */
final class Inheritance {
  private static final int MAX_STEPS = 8;
  private static final int MAX_CHAIN = 2000;

  private Inheritance() {}

  /** At the last step, goes on to the object that has the key, a handler function or no handler. */
  static long skipIfDeep(long vm, long object, long key, Metamethod event, int depth) {
    return depth < MAX_STEPS ? object : skip(vm, object, key, event.key(vm));
  }

  @Helper
  @Pure
  @ReturnsWord
  private static long skip(long vm, long start, long key, long event) {
    long object = start;
    for (int steps = MAX_STEPS; steps < MAX_CHAIN; steps++) {
      long metatable = Values.metatable(vm, object);
      if (metatable == Word.NIL
          || Values.isTable(object) && Tables.get(vm, object, key) != Word.NIL) {
        return object;
      }
      long handler = Fields.get(vm, metatable, event);
      if (handler == Word.NIL || Values.isFunction(handler)) {
        return object;
      }
      object = handler;
    }
    return failOnLoop(event);
  }

  @TruffleBoundary
  @ReturnsWord
  private static long failOnLoop(long event) {
    throw LuaError.here("'" + Strings.toJava(event) + "' chain too long; possible loop");
  }
}
