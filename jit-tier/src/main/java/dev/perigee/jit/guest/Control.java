package dev.perigee.jit.guest;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;

/** What an instruction asks of the dispatch loop, and what it tells the partial evaluator. */
public final class Control {
  /** Returns the values in the transfer area. */
  public static final int RETURN = -1;

  /** Another stack has become the running one. Never compiled. */
  public static final int SWITCH = -2;

  private static final int TAIL = 1;

  private Control() {}

  /**
   * Calls a closure with the values in the transfer area. The instruction returns this result at
   * once. If {@code function}, the slot of the code to run, is a constant, the call can be inlined.
   */
  public static int call(long vm, long closure, long function) {
    Memory.initValue(vm, Vm.CALLEE, closure, Region.CONTEXT);
    return ~(int) function;
  }

  /** As {@link #call}, with the callee replacing the current frame. */
  public static int tailCall(long vm, long closure, long function) {
    return call(vm, closure, function | TAIL);
  }

  public static boolean isTailCall(int request) {
    return (~request & TAIL) != 0;
  }

  public static int calledFunction(int request) {
    return ~request & ~TAIL;
  }

  /** True only in compiled code, for a value known at compile time. */
  public static boolean isConstant(long value) {
    return false;
  }

  /** Tells the compiler that this path is rare. */
  public static void unlikely() {}

  /**
   * In compiled code, starts the instruction again in the interpreter and keeps the code. The
   * caller vouches that the helpers that it called have changed nothing.
   */
  public static void retryInInterpreter() {}
}
