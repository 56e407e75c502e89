package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.runtime.LuaContext;

/** Lets work that may take very long, with no safepoint in it, notice a request to stop. */
final class Progress {
  /** In steps of about one byte each. */
  private static final int INTERVAL = 1 << 18;

  private Progress() {}

  static void add(long vm, long steps) {
    long work = Scratch.get(vm, Scratch.WORK) + steps;
    if (Word.below(INTERVAL, work)) {
      Control.unlikely();
      work = 0;
      if (Vm.get(vm, Vm.POLL_LIMIT) == 0) {
        onStopRequest(vm);
      }
    }
    Scratch.set(vm, Scratch.WORK, work);
  }

  /**
   * The one place where a search can be abandoned, by an exception. A collection or an action has
   * to wait for the safepoint after the search, so the request stays.
   */
  @TruffleBoundary
  @Pure
  private static void onStopRequest(long vm) {
    Vm.requestSafepoint(vm);
    LuaContext.of(vm).safepoints().runCheck();
  }
}
