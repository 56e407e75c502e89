package dev.perigee.lua.builtins;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/**
 * A builtin that is plain Java. It may do anything, call Lua too, but a call to it from compiled
 * code crosses to Java and back.
 */
public interface JavaBuiltin extends Builtin {
  /** Sets its results in the transfer area, which is empty when it starts. */
  void call(Call call);

  /** Whether it has changed nothing and run no Lua by the time it asks for any large object. */
  default boolean isRepeatable() {
    return false;
  }

  @Override
  default Style style() {
    return Style.INTERPRETED;
  }

  @Override
  default int registerCount() {
    return Call.REGISTER_COUNT;
  }

  @Override
  default InstructionNode[] build(BuiltinFunction function) {
    return new JavaBuiltinNode(function, this).alone();
  }
}
