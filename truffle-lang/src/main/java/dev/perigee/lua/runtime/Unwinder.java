package dev.perigee.lua.runtime;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.jit.tier.Link;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;

/** Takes an error from where it was raised to the frame that catches it. No code is invalidated. */
final class Unwinder {
  private final LuaContext context;
  private final long vm;

  Unwinder(LuaContext context) {
    this.context = context;
    vm = context.vm();
  }

  /** Returns the dispatch loop's next request, or throws to the Java caller that lies between. */
  int recover(LuaError error) {
    CallStack stack = context.coroutines().running().stack();
    stack.setBeforeInstruction(false);
    long value = finalValue(error, stack);
    int request = unwind(value, stack);
    context.interpreter().afterUnwinding();
    return request;
  }

  private long finalValue(LuaError error, CallStack stack) {
    return switch (error.stage()) {
      case NEEDS_POSITION -> {
        String where = stack.function() instanceof ScriptFunction f ? f.where(stack.pc()) : "";
        yield handle(Strings.of(vm, where + error.getMessage()), stack);
      }
      case NEEDS_HANDLER -> handle(error.value(), stack);
      case HANDLER_FAILED -> Strings.of(vm, error.getMessage());
      case UNWINDING -> error.value();
    };
  }

  /** Runs the innermost protected call's handler while the stack is still whole. */
  private long handle(long value, CallStack stack) {
    FrameCursor cursor = stack.cursor();
    while (!catches(cursor)) {
      if (!cursor.moveToCaller()) {
        return value;
      }
    }
    if (cursor.holdsCopy(Protection.HANDLER)) {
      // The handler has to share its variables with the frames that go on afterwards.
      stack.expandDownTo(cursor);
      return handle(value, stack);
    }
    long handler = cursor.get(Protection.HANDLER);
    if (handler == Word.NIL) {
      return value;
    }
    try {
      ValueLists.set(vm, value);
      context.interpreter().call(handler, 0);
      return ValueLists.at(vm, 0);
    } catch (LuaError again) {
      return finalValue(again, stack);
    }
  }

  private int unwind(long value, CallStack stack) {
    FrameCursor cursor = stack.cursor();
    while (!catches(cursor)) {
      if ((cursor.flags() & Link.FROM_JAVA) != 0) {
        stack.unwindTo(cursor);
        stack.pop();
        throw LuaError.unwinding(value);
      } else if (!cursor.moveToCaller()) {
        // The frames stay, for a traceback.
        return context.coroutines().finish(value);
      }
    }
    stack.unwindTo(cursor);
    Protection.land(vm, stack.frame(), value);
    return Protection.RECOVERY;
  }

  private static boolean catches(FrameCursor cursor) {
    return ((LuaFunction) cursor.function()).protects()
        && (cursor.isCompiled() || cursor.get(Protection.NESTING) != Word.NIL);
  }
}
