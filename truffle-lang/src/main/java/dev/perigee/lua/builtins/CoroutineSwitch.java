package dev.perigee.lua.builtins;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Userdata;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.Handover;
import dev.perigee.lua.runtime.Nesting;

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
    return this == CLOSE ? Style.INTERPRETED : Style.INLINED;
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

  private abstract static class Switch extends BuiltinNode {
    private final HeapConstant switcher = context.coroutines().switcher();
    private final ValueProfile received = new ValueProfile();

    Switch(BuiltinFunction function) {
      super(function);
    }

    final long holdArgument(long vm, long frame) {
      long thread = thread(vm, 0);
      Frame.set(frame, THREAD, thread);
      return thread;
    }

    static Coroutine held(long vm, long frame) {
      return Coroutine.of(vm, Frame.get(frame, THREAD));
    }

    static boolean canResume(long vm, long thread) {
      return Handover.isSuspended(Userdata.recordOf(thread)) && Nesting.canResume(vm);
    }

    /** Why a coroutine cannot be resumed. */
    static String obstacle(long vm, long thread) {
      return switch (Coroutine.of(vm, thread).status()) {
        case DEAD -> "cannot resume dead coroutine";
        case SUSPENDED -> "C stack overflow";
        default -> "cannot resume non-suspended coroutine";
      };
    }

    static boolean hasFailed(long frame) {
      return Handover.hasFailed(Userdata.recordOf(Frame.get(frame, THREAD)));
    }

    final int switchStacks(long vm) {
      return Control.call(vm, switcher.get(vm), switcher.object().descriptor());
    }

    /** Profiles how many values have come from the other coroutine. */
    final void receive(long vm) {
      received.ofCount(vm);
    }
  }

  private static final class Resume extends Switch {
    private static final int REFUSED = SUBCLASS_PATH;
    private static final int FAILED = SUBCLASS_PATH << 1;

    Resume(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long thread = holdArgument(vm, frame);
      if (!canResume(vm, thread)) {
        enter(REFUSED);
        return results(vm, Word.FALSE, refusal(vm, thread));
      }
      ValueLists.shift(vm, -1);
      Handover.enter(vm, thread, true);
      return switchStacks(vm);
    }

    @Override
    public int resume(long vm, long frame) {
      if (hasFailed(frame)) {
        enter(FAILED);
        return results(vm, Word.FALSE, Handover.error(Userdata.recordOf(Frame.get(frame, THREAD))));
      }
      receive(vm);
      ValueLists.prepend(vm, Word.TRUE);
      return Control.RETURN;
    }

    @TruffleBoundary
    @Pure
    @ReturnsWord
    private static long refusal(long vm, long thread) {
      return Strings.of(vm, obstacle(vm, thread));
    }
  }

  private static final class Wrapped extends Switch {
    Wrapped(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long thread = Cells.get(cell(frame, 0));
      Frame.set(frame, THREAD, thread);
      if (!Values.isThread(thread) || !canResume(vm, thread)) {
        CompilerDirectives.transferToInterpreter();
        Checks.ofType(context, 0, LuaType.THREAD, thread);
        throw Checks.error(context, obstacle(vm, thread));
      }
      Handover.enter(vm, thread, true);
      return switchStacks(vm);
    }

    @Override
    public int resume(long vm, long frame) {
      if (!hasFailed(frame)) {
        return Control.RETURN;
      }
      CompilerDirectives.transferToInterpreter();
      if (Frame.get(frame, CLOSING) == Word.NIL) {
        Frame.set(frame, CLOSING, Word.TRUE);
        return context.coroutines().close(Frame.get(frame, THREAD));
      }
      Coroutine target = held(vm, frame);
      long error = target.error();
      target.clearError();
      throw Values.isString(error) && error != context.memoryError().value()
          ? Checks.error(context, Strings.toJava(error))
          : LuaError.of(error);
    }
  }

  private static final class Yield extends Switch {
    Yield(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      if (!Nesting.canYield(Nesting.save(vm))) {
        CompilerDirectives.transferToInterpreter();
        throw LuaError.here(
            Handover.isMainRunning(vm)
                ? "attempt to yield from outside a coroutine"
                : "attempt to yield across a C-call boundary");
      }
      Handover.leave(vm, Coroutine.Status.SUSPENDED);
      return switchStacks(vm);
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
      long thread = holdArgument(vm, frame);
      Coroutine.Status status = held(vm, frame).status();
      if (status == Coroutine.Status.RUNNING || status == Coroutine.Status.NORMAL) {
        throw Checks.error(context, "cannot close a " + status.text() + " coroutine");
      } else if (!Nesting.canResume(vm)) {
        throw LuaError.here("C stack overflow");
      }
      return context.coroutines().close(thread);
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
