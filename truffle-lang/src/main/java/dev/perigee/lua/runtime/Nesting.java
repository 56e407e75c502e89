package dev.perigee.lua.runtime;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Roots;

/**
 * Counts what would nest on the C stack in PUC Lua: callbacks from builtins, and resumes. One small
 * integer holds the depth and, above it, the number of callbacks that a yield would have to cross.
 * A protected call saves it, and restores it after an error.
 */
public final class Nesting {
  public static final int MAX_DEPTH = 200;

  /** Message handlers get a little more. */
  private static final int MAX_HANDLER_DEPTH = MAX_DEPTH + MAX_DEPTH / 10;

  private static final long BARRIER = 1 << 16;
  private static final long CALLBACK = BARRIER + 1;

  private Nesting() {}

  /** As a word, for a register. */
  public static long save(long vm) {
    return Memory.loadLong(vm, Roots.NESTING, Regions.ROOT);
  }

  public static void restore(long vm, long saved) {
    Memory.storeLong(vm, Roots.NESTING, saved, Regions.ROOT);
  }

  /** Before a builtin calls Lua in a way that no yield may cross. */
  public static void enter(long vm) {
    restore(vm, save(vm) + CALLBACK);
    check(save(vm));
  }

  public static void leave(long vm) {
    restore(vm, save(vm) - CALLBACK);
  }

  public static boolean canYield(long saved) {
    return Word.asInteger(saved) < BARRIER;
  }

  /** Whether one more resume fits. */
  public static boolean canResume(long vm) {
    return depth(save(vm)) + 1 < MAX_DEPTH;
  }

  /** The count with which a coroutine runs when the running one resumes it. */
  static long forResume(long vm, boolean mayYield) {
    return Word.ofSmallInteger(depth(save(vm)) + (mayYield ? 1 : CALLBACK));
  }

  /** The main coroutine never yields. */
  static long forMain() {
    return Word.ofSmallInteger(BARRIER);
  }

  private static long depth(long saved) {
    return saved & BARRIER - 1;
  }

  private static void check(long saved) {
    if (depth(saved) == MAX_DEPTH || depth(saved) >= MAX_HANDLER_DEPTH) {
      fail(depth(saved) == MAX_DEPTH);
    }
  }

  @TruffleBoundary
  @Pure
  private static void fail(boolean first) {
    throw first ? LuaError.here("C stack overflow") : LuaError.inHandler();
  }
}
