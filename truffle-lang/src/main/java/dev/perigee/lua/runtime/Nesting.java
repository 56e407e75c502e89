package dev.perigee.lua.runtime;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Roots;

/**
 * Counts what would nest on the C stack in PUC Lua: callbacks, protected calls and resumes. One
 * small integer holds three counts of 16 bits: the running coroutine's own depth, the callbacks
 * that a yield would have to cross, and the depth at which it was resumed. A protected call saves
 * it, and restores it after an error.
 */
public final class Nesting {
  public static final int MAX_DEPTH = 200;

  /** Message handlers get a little more. */
  private static final int MAX_HANDLER_DEPTH = MAX_DEPTH + MAX_DEPTH / 10;

  private static final long BARRIER = 1 << 16;
  private static final long CALLBACK = BARRIER + 1;

  private static final int RESUMED_AT_SHIFT = 32;
  private static final long OWN_COUNTS = (1L << RESUMED_AT_SHIFT) - 1;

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

  /** Before a protected call, which a yield may cross. */
  public static void enterProtected(long vm) {
    restore(vm, save(vm) + 1);
    check(save(vm));
  }

  public static void leaveProtected(long vm) {
    restore(vm, save(vm) - 1);
  }

  /** After an error. The coroutine may have been resumed from elsewhere since it was saved. */
  static void unwindTo(long vm, long saved) {
    restore(vm, save(vm) & ~OWN_COUNTS | saved & OWN_COUNTS);
  }

  public static void leave(long vm) {
    restore(vm, save(vm) - CALLBACK);
  }

  public static boolean canYield(long saved) {
    return (saved & OWN_COUNTS) < BARRIER;
  }

  /** Whether one more resume fits. */
  public static boolean canResume(long vm) {
    return depth(save(vm)) + 1 < MAX_DEPTH;
  }

  /** The count with which a coroutine runs when the running one resumes it. */
  static long forResume(long vm, long suspended, boolean mayYield) {
    long own = mayYield ? suspended & OWN_COUNTS : BARRIER;
    return Word.ofSmallInteger(depth(save(vm)) + 1 << RESUMED_AT_SHIFT | own);
  }

  /** The main coroutine never yields. */
  static long forMain() {
    return Word.ofSmallInteger(BARRIER);
  }

  private static long depth(long saved) {
    return saved + (saved >>> RESUMED_AT_SHIFT) & BARRIER - 1;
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
