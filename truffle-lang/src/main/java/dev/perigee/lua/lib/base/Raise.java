package dev.perigee.lua.lib.base;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.Protection;

/** The builtins that raise errors, which need the stack for a position. */
enum Raise implements Builtin {
  ERROR,
  /** Gets the arguments of {@code assert}, so that compiled code can fail and be kept. */
  FAILED_ASSERTION;

  @Override
  public Style style() {
    return this == ERROR ? Style.INTERPRETED : Style.HIDDEN;
  }

  /** A hidden frame has the registers of a protecting one, which it never arms. */
  @Override
  public int registerCount() {
    return Protection.REGISTER_COUNT;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new RaiseNode(function, this).alone();
  }

  private static final class RaiseNode extends BuiltinNode {
    private final Raise kind;

    RaiseNode(BuiltinFunction function, Raise kind) {
      super(function);
      this.kind = kind;
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      return context.interpreter().raise(error(vm));
    }

    private LuaError error(long vm) {
      if (kind == ERROR) {
        return at(vm, (int) integer(vm, 1, 1), argument(vm, 0));
      }
      return Transfer.count(vm) > 1
          ? at(vm, 1, argument(vm, 1))
          : Checks.error(context, "assertion failed!");
    }

    private LuaError at(long vm, int level, long value) {
      String where = Values.isString(value) && level > 0 ? Levels.where(context, level) : "";
      return LuaError.of(where.isEmpty() ? value : Strings.of(vm, where + Strings.toJava(value)));
    }
  }
}
