package dev.perigee.lua.builtins;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Nesting;
import dev.perigee.lua.runtime.Routine;
import org.jspecify.annotations.Nullable;

/**
 * An instruction of a builtin that runs a {@link Routine} on the transfer area, with no yield
 * allowed. Each has its own copy of the routine, so each call site gets code for its own types.
 */
public final class RoutineCall extends BuiltinNode {
  private final Routine routine;
  private final int next;
  @CompilationFinal private @Nullable HeapConstant closure;

  /** {@code next} is the instruction that takes the results, or {@link Control#RETURN}. */
  public RoutineCall(BuiltinFunction function, Routine routine, int next) {
    super(function);
    this.routine = routine;
    this.next = next;
  }

  @Override
  public int execute(long vm, long frame) {
    if (closure == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      closure = context.routines().copyFor(function, routine);
    }
    Nesting.enter(vm);
    return Control.call(vm, closure.get(vm), closure.object().descriptor());
  }

  @Override
  public int resume(long vm, long frame) {
    Nesting.leave(vm);
    return next;
  }
}
