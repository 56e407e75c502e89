package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import org.jspecify.annotations.Nullable;

/**
 * One step of {@code object[key] = value}: a raw store unless the key is absent and there is a
 * {@code __newindex}, whose table has a step of its own.
 */
abstract class Writer extends AccessStep {
  /** The first path that a subclass may use. */
  static final int SUBCLASS_PATH = 16;

  private static final int NOT_A_TABLE = 1;
  private static final int HANDLER = 2;
  private static final int FUNCTION = 4;
  private static final int NO_HANDLER = 8;

  final ScriptNode owner;
  @Child private @Nullable Writer next;

  Writer(ScriptNode owner, int depth) {
    super(owner.function, owner.pc, Metamethod.NEWINDEX, depth);
    this.owner = owner;
  }

  /**
   * Stores, unless the key is absent and the table {@link #intercepts}. In compiled code it must
   * deoptimize if the value is no table.
   */
  abstract boolean tryStore(long vm, long table, long key, long value);

  abstract Writer createNext();

  final int write(long vm, long frame, long start, long key, long value) {
    long object = Inheritance.skipIfDeep(vm, start, key, Metamethod.NEWINDEX, depth);
    if (mayEnter(NOT_A_TABLE) && !Values.isTable(object)) {
      enter(NOT_A_TABLE);
    } else if (tryStore(vm, object, key, value)) {
      return owner.pc + 1;
    }
    long handler = handlers().of(vm, object);
    if (handler == Word.NIL) {
      return fail(object);
    } else if (mayEnter(FUNCTION) && Values.isFunction(handler)) {
      enter(FUNCTION);
      ValueLists.set(vm, object, key, value);
      return callHandler(vm, frame, handler);
    }
    if (next == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      next = createNext();
    }
    return next.write(vm, frame, handler, key, value);
  }

  /** Whether the table has a {@code __newindex}. */
  final boolean intercepts(long vm, long table) {
    if (Values.ownMetatable(table) == Word.NIL || handlers().ofTable(vm, table) == Word.NIL) {
      enter(NO_HANDLER);
      return false;
    }
    enter(HANDLER);
    return true;
  }

  /** {@link #tryStore} with no help from profiles. */
  final boolean tryGenericStore(long vm, long table, long key, long value) {
    if (!Values.isTable(table)) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
    } else if (intercepts(vm, table) && Tables.get(vm, table, key) == Word.NIL) {
      return false;
    }
    if (!Tables.trySet(vm, table, key, value)) {
      Control.retryInInterpreter();
      Tables.set(vm, table, key, value);
    }
    return true;
  }
}
