package dev.perigee.jit.code;

import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.ir.Routine;

/** One place where machine code calls a Java routine. */
public final class JavaCall {
  /** A context runs on one thread at a time and routines do not nest, so it can reuse its array. */
  private record Buffer(long vm, long[] arguments) {}

  private final Routine.Java routine;
  private Buffer latest;

  public JavaCall(Routine.Java routine, int argumentCount) {
    this.routine = routine;
    latest = new Buffer(0, new long[argumentCount]);
  }

  /** Takes the arguments from the exit area and leaves the result there. */
  public void run(long vm) {
    Buffer buffer = latest;
    if (buffer.vm != vm) {
      buffer = new Buffer(vm, new long[buffer.arguments.length]);
      latest = buffer;
    }
    long[] arguments = buffer.arguments;
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = Vm.get(vm, ExitArea.argument(i));
    }
    Vm.set(vm, ExitArea.RESULT, routine.invoke(arguments));
  }
}
