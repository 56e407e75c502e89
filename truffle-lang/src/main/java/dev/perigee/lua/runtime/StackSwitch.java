package dev.perigee.lua.runtime;

import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;

/**
 * The call that returns on another stack. Compiled code has a stub for it, and this for a fallback.
 */
enum StackSwitch implements Builtin {
  SWITCH;

  @Override
  public Style style() {
    return Style.SWITCH;
  }

  /** The stub makes frames that are only a link. */
  @Override
  public int registerCount() {
    return 0;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new InstructionNode[] {new Swap(function.context())};
  }

  private static final class Swap extends InstructionNode {
    private final LuaContext context;

    Swap(LuaContext context) {
      this.context = context;
    }

    @Override
    public boolean takesValues() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      return context.coroutines().swapStacks();
    }

    @Override
    public int resume(long vm, long frame) {
      return Control.RETURN;
    }
  }
}
