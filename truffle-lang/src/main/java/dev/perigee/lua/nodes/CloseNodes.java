package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.bytecode.Constant;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Pairs;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/**
 * To-be-closed variables, which each coroutine keeps in a list so that errors can close them too.
 */
public final class CloseNodes {
  private CloseNodes() {}

  /** Takes the latest value off the list and calls its {@code __close} with {@code error}. */
  public static int closeLatest(
      long vm, long frame, long error, MetamethodLookup close, CallSite site) {
    long list = Roots.get(vm, Roots.TO_CLOSE);
    long value = Pairs.first(list);
    long handler = close.of(vm, value);
    ValueLists.set(vm, value, error);
    if (!Values.isFunction(handler)) {
      // The call may fail, and recovery must not meet this value again.
      CompilerDirectives.transferToInterpreter();
      Roots.set(vm, Roots.TO_CLOSE, Pairs.rest(list));
      return site.call(vm, frame, handler, Arguments.READY);
    }
    return site.call(vm, frame, handler, Removal.INSTANCE);
  }

  /** Shortens the list once the call's guards have passed. */
  private enum Removal implements Arguments {
    INSTANCE;

    @Override
    public void pass(long vm, long frame) {
      Roots.set(vm, Roots.TO_CLOSE, Pairs.rest(Roots.get(vm, Roots.TO_CLOSE)));
    }
  }

  static final class Mark extends ScriptNode {
    private final int source;
    @Child private @Nullable MetamethodLookup close;

    Mark(ScriptFunction function, int pc) {
      super(function, pc);
      source = register(code().a());
    }

    @Override
    public int execute(long vm, long frame) {
      long value = Frame.get(frame, source);
      if (Word.isTruthy(value)) {
        if (close == null) {
          CompilerDirectives.transferToInterpreterAndInvalidate();
          close = new MetamethodLookup(function, Metamethod.CLOSE);
        }
        if (close.of(vm, value) == Word.NIL) {
          CompilerDirectives.transferToInterpreter();
          String name = ((Constant.Text) function.prototype().constants().get(code().b())).bytes();
          throw LuaError.here("variable '" + name + "' got a non-closable value");
        }
        Roots.set(vm, Roots.TO_CLOSE, Pairs.of(vm, value, Roots.get(vm, Roots.TO_CLOSE)));
      }
      return pc + 1;
    }
  }

  static final class Close extends ScriptNode {
    private final int source;
    @Child private @Nullable MetamethodLookup close;
    @Child private CallSite site;

    Close(ScriptFunction function, int pc) {
      super(function, pc);
      source = register(code().a());
      site = new CallSite(function, pc, false);
    }

    @Override
    public int execute(long vm, long frame) {
      if (!Word.isTruthy(Frame.get(frame, source))) {
        return pc + 1;
      } else if (close == null) {
        CompilerDirectives.transferToInterpreterAndInvalidate();
        close = new MetamethodLookup(function, Metamethod.CLOSE);
      }
      // The list is empty only if the debug library has set the variable.
      return Roots.get(vm, Roots.TO_CLOSE) == Word.NIL
          ? pc + 1
          : closeLatest(vm, frame, Word.NIL, close, site);
    }

    @Override
    public int resume(long vm, long frame) {
      return pc + 1;
    }
  }
}
