package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import org.jspecify.annotations.Nullable;

/**
 * One step of {@code object[key]}: a raw read and, failing that, the {@code __index} metamethod,
 * whose table has a step of its own.
 */
abstract class Reader extends AccessStep {
  /** The first path that a subclass may use. */
  static final int SUBCLASS_PATH = 64;

  private static final int NOT_A_TABLE = 1;
  private static final int PRESENT = 2;
  private static final int ABSENT = 4;
  private static final int NO_HANDLER = 8;
  private static final int FUNCTION = 16;

  final Destination owner;
  @Child private @Nullable Reader next;

  Reader(Destination owner, int depth) {
    super(owner.function(), owner.pc(), Metamethod.INDEX, depth);
    this.owner = owner;
  }

  /** In compiled code it must deoptimize if the value is no table. */
  abstract long rawGet(long vm, long table, long key);

  abstract Reader createNext();

  final int read(long vm, long frame, long start, long key) {
    long object = Inheritance.skipIfDeep(vm, start, key, Metamethod.INDEX, depth);
    long handler;
    if (mayEnter(NOT_A_TABLE) && !Values.isTable(object)) {
      enter(NOT_A_TABLE);
      handler = handlers().of(vm, object);
      if (handler == Word.NIL) {
        return fail(object);
      }
    } else {
      long value = rawGet(vm, object, key);
      if (value != Word.NIL) {
        enter(PRESENT);
        return owner.deliver(vm, frame, value);
      }
      enter(ABSENT);
      handler = handlers().ofTable(vm, object);
      if (handler == Word.NIL) {
        enter(NO_HANDLER);
        return owner.deliver(vm, frame, Word.NIL);
      }
    }
    return follow(vm, frame, handler, object, key);
  }

  private int follow(long vm, long frame, long handler, long object, long key) {
    if (mayEnter(FUNCTION) && Values.isFunction(handler)) {
      enter(FUNCTION);
      ValueLists.set(vm, object, key);
      return callHandler(vm, frame, handler);
    }
    if (next == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      next = createNext();
    }
    return next.read(vm, frame, handler, key);
  }
}
