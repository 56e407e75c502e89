package dev.perigee.lua.lib.debug;

import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.Levels;
import org.jspecify.annotations.Nullable;

/**
 * The coroutine that a call is about: its first argument, if that is one, or else the running one.
 *
 * @param thread the coroutine's Lua value
 * @param firstArgument the index of the argument after the optional one
 */
record Subject(long thread, Coroutine coroutine, int firstArgument) {
  static Subject of(Call call) {
    boolean given = Values.isThread(call.get(0));
    long thread = given ? call.get(0) : call.context().coroutines().runningThread();
    return new Subject(thread, Coroutine.of(call.vm(), thread), given ? 1 : 0);
  }

  /** The frame at the level that the first argument gives, or null. */
  @Nullable FrameCursor frame(Call call) {
    return Levels.at(coroutine, (int) call.integer(firstArgument));
  }
}
