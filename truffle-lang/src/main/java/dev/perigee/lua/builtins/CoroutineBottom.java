package dev.perigee.lua.builtins;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.Protection;

/** The bottom frame of every stack. It calls the body, and closes the coroutine when asked. */
public enum CoroutineBottom implements Builtin {
  COROUTINE;

  private static final int RUN = 2;

  @Override
  public Style style() {
    return Style.HIDDEN;
  }

  @Override
  public int registerCount() {
    return Protection.REGISTER_COUNT;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new InstructionNode[] {new Wait(function), new Closing(function), new Run(function)};
  }

  /** Where a new coroutine waits; the first resume brings the arguments. */
  private static final class Wait extends BuiltinNode {
    Wait(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return RUN;
    }

    @Override
    public int resume(long vm, long frame) {
      return RUN;
    }
  }

  private static final class Run extends BuiltinNode {
    Run(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long body = Frame.get(frame, Coroutine.BODY_REGISTER);
      Frame.set(frame, Coroutine.BODY_REGISTER, Word.NIL);
      return Control.call(vm, body, Closures.function(body));
    }

    @Override
    public int resume(long vm, long frame) {
      return context.coroutines().finish(Word.NONE);
    }
  }

  private static final class Closing extends RecoveryNode {
    private final LuaContext context;

    Closing(BuiltinFunction function) {
      super(function);
      context = function.context();
    }

    @Override
    int finish(long vm, long frame) {
      boolean failed = Frame.get(frame, Protection.FAILED) == Word.TRUE;
      return context.coroutines().finish(failed ? Frame.get(frame, Protection.ERROR) : Word.NONE);
    }
  }
}
