package dev.perigee.lua.lib;

import dev.perigee.gc.heap.Slots;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Pairs;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.runtime.LuaContext;

/** What Lua code sees of a state's end. */
public final class Shutdown {
  private Shutdown() {}

  /**
   * Closes the variables that an exit has left open, and then runs all finalizers. Returns the exit
   * status, which one of them may have changed.
   */
  public static int run(LuaContext context, int status) {
    for (int latest = status; ; ) {
      try {
        closeVariables(context);
        context.runRemainingFinalizers();
        return latest;
      } catch (ProgramExit exit) {
        if (!exit.closesState()) {
          throw exit;
        }
        latest = exit.status();
      }
    }
  }

  private static void closeVariables(LuaContext context) {
    long vm = context.vm();
    long error = Word.NIL;
    for (long list = Roots.get(vm, Roots.TO_CLOSE);
        list != Word.NIL;
        list = Roots.get(vm, Roots.TO_CLOSE)) {
      long value = Pairs.first(list);
      Roots.set(vm, Roots.TO_CLOSE, Pairs.rest(list));
      if (Word.isTruthy(value)) {
        ValueLists.set(vm, value, error);
        error = closeOne(context, value, error);
      }
    }
  }

  /** Returns the error that the next variable is to be given. */
  private static long closeOne(LuaContext context, long value, long error) {
    Slots slots = context.heap().slots();
    int kept = slots.strong(error);
    boolean succeeded = context.tryCall(Metamethod.CLOSE.of(context.vm(), value));
    long latest = succeeded ? slots.get(kept) : ValueLists.at(context.vm(), 0);
    slots.free(kept);
    return latest;
  }
}
