package dev.perigee.lua.builtins;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.Coroutines;
import dev.perigee.lua.runtime.Nesting;
import org.jspecify.annotations.Nullable;

/** The builtins that pass control to another coroutine, and go on when it comes back. */
public enum CoroutineSwitch implements Builtin {
  RESUME,
  YIELD,
  CLOSE,
  /** What {@code coroutine.wrap} returns; its upvalue is the thread. */
  WRAPPED;

  private static final int THREAD = 1;
  private static final int CLOSING = 2;

  @Override
  public Style style() {
    return Style.INTERPRETED;
  }

  @Override
  public int registerCount() {
    return CLOSING + 1;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case RESUME -> new Resume(function);
          case YIELD -> new Yield(function);
          case CLOSE -> new Close(function);
          case WRAPPED -> new Wrapped(function);
        };
    return node.alone();
  }

  /** Why a coroutine cannot be resumed, or null if it can. */
  private static @Nullable String obstacle(long vm, Coroutine target) {
    if (target.status() == Coroutine.Status.DEAD) {
      return "cannot resume dead coroutine";
    } else if (target.status() != Coroutine.Status.SUSPENDED) {
      return "cannot resume non-suspended coroutine";
    }
    return Nesting.canResume(vm) ? null : "C stack overflow";
  }

  private abstract static class Switch extends BuiltinNode {
    Switch(BuiltinFunction function) {
      super(function);
    }

    final Coroutine hold(long vm, long frame, long thread) {
      Frame.set(frame, THREAD, Checks.ofType(context, 0, LuaType.THREAD, thread));
      return held(vm, frame);
    }

    static Coroutine held(long vm, long frame) {
      return Coroutine.of(vm, Frame.get(frame, THREAD));
    }
  }

  private static final class Resume extends Switch {
    Resume(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      Coroutine target = hold(vm, frame, exactArgument(vm, 0));
      String obstacle = obstacle(vm, target);
      if (obstacle != null) {
        return results(vm, Word.FALSE, Strings.of(vm, obstacle));
      }
      ValueLists.shift(vm, -1);
      return context.coroutines().resume(Frame.get(frame, THREAD), target);
    }

    @Override
    public int resume(long vm, long frame) {
      Coroutine target = held(vm, frame);
      if (target.hasFailed()) {
        return results(vm, Word.FALSE, target.error());
      }
      ValueLists.prepend(vm, Word.TRUE);
      return Control.RETURN;
    }
  }

  private static final class Wrapped extends Switch {
    Wrapped(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      Coroutine target = hold(vm, frame, Cells.get(cell(frame, 0)));
      String obstacle = obstacle(vm, target);
      if (obstacle != null) {
        throw Checks.error(context, obstacle);
      }
      return context.coroutines().resume(Frame.get(frame, THREAD), target);
    }

    @Override
    public int resume(long vm, long frame) {
      Coroutine target = held(vm, frame);
      if (!target.hasFailed()) {
        return Control.RETURN;
      } else if (Frame.get(frame, CLOSING) == Word.NIL) {
        Frame.set(frame, CLOSING, Word.TRUE);
        return context.coroutines().close(Frame.get(frame, THREAD), target);
      }
      long error = target.error();
      target.clearError();
      throw Values.isString(error) && error != context.memoryError().value()
          ? Checks.error(context, Strings.toJava(error))
          : LuaError.of(error);
    }
  }

  private static final class Yield extends BuiltinNode {
    Yield(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      Coroutines coroutines = context.coroutines();
      if (!coroutines.canYield(coroutines.running())) {
        throw LuaError.here(
            coroutines.isMain(coroutines.running())
                ? "attempt to yield from outside a coroutine"
                : "attempt to yield across a C-call boundary");
      }
      return coroutines.yield();
    }

    @Override
    public int resume(long vm, long frame) {
      return Control.RETURN;
    }
  }

  private static final class Close extends Switch {
    Close(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      Coroutine target = hold(vm, frame, exactArgument(vm, 0));
      Coroutine.Status status = target.status();
      if (status == Coroutine.Status.RUNNING || status == Coroutine.Status.NORMAL) {
        throw Checks.error(context, "cannot close a " + status.text() + " coroutine");
      } else if (!Nesting.canResume(vm)) {
        throw LuaError.here("C stack overflow");
      }
      return context.coroutines().close(Frame.get(frame, THREAD), target);
    }

    @Override
    public int resume(long vm, long frame) {
      Coroutine target = held(vm, frame);
      if (!target.hasFailed()) {
        return result(vm, Word.TRUE);
      }
      long error = target.error();
      target.clearError();
      return results(vm, Word.FALSE, error);
    }
  }
}
