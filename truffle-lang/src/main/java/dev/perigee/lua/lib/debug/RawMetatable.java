package dev.perigee.lua.lib.debug;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** {@code debug.getmetatable}, which serializers call for every value. */
enum RawMetatable implements Builtin {
  GETMETATABLE;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new Get(function).alone();
  }

  private static final class Get extends BuiltinNode {
    Get(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Values.metatable(vm, any(vm, 0)));
    }
  }
}
