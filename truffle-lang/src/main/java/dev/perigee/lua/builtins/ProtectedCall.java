package dev.perigee.lua.builtins;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.Arguments;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Nesting;
import dev.perigee.lua.runtime.Protection;

/** {@code pcall} and {@code xpcall}. */
public enum ProtectedCall implements Builtin {
  PCALL,
  XPCALL,
  /** An {@code xpcall} for the runtime, whose handler may be nil. */
  UNSEEN;

  @Override
  public Style style() {
    return this == UNSEEN ? Style.HIDDEN : Style.PROTECTING;
  }

  @Override
  public int registerCount() {
    return Protection.REGISTER_COUNT;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new InstructionNode[] {new Start(function, this), new Recovery(function)};
  }

  private static final class Start extends BuiltinNode implements Arguments {
    private final ProtectedCall kind;
    private final ValueProfile resultCount = new ValueProfile();
    @Child private CallSite site;

    Start(BuiltinFunction function, ProtectedCall kind) {
      super(function);
      this.kind = kind;
      site = new CallSite(function, 0, false);
    }

    @Override
    public int execute(long vm, long frame) {
      long handler = kind == PCALL ? Word.NIL : argument(vm, 1);
      if (kind == XPCALL && !Values.isFunction(handler)) {
        CompilerDirectives.transferToInterpreter();
        throw Checks.wrongType(context, 1, "function", exactArgument(vm, 1));
      }
      long callee = any(vm, 0);
      Protection.arm(vm, frame, handler);
      return site.call(vm, frame, callee, this);
    }

    @Override
    public void pass(long vm, long frame) {
      ValueLists.shift(vm, kind == PCALL ? -1 : -2);
      if (kind != UNSEEN) {
        Nesting.enterProtected(vm);
      }
    }

    @Override
    public int resume(long vm, long frame) {
      resultCount.ofCount(vm);
      ValueLists.prepend(vm, Word.TRUE);
      if (kind != UNSEEN) {
        Nesting.leaveProtected(vm);
      }
      return Control.RETURN;
    }
  }

  private static final class Recovery extends RecoveryNode {
    Recovery(BuiltinFunction function) {
      super(function);
    }

    @Override
    int finish(long vm, long frame) {
      ValueLists.set(vm, Word.FALSE, Frame.get(frame, Protection.ERROR));
      return Control.RETURN;
    }
  }
}
