package dev.perigee.lua.builtins;

import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaFunction;

/** Moves the arguments into the frame, where they are roots, and runs a {@link JavaBuiltin}. */
final class JavaBuiltinNode extends BuiltinNode {
  private final JavaBuiltin builtin;
  private final Call call;

  JavaBuiltinNode(BuiltinFunction function, JavaBuiltin builtin) {
    super(function);
    this.builtin = builtin;
    call = new Call(context);
  }

  @Override
  public int execute(long vm, long frame) {
    Frame.set(frame, LuaFunction.VARARGS_REGISTER, ValueLists.pack(vm, 0));
    ValueLists.set(vm);
    try {
      builtin.call(call);
    } catch (HeapExhausted refusal) {
      ValueLists.set(vm);
      if (!builtin.isRepeatable() || !context.safepoints().makeRoomAfter(refusal)) {
        throw refusal;
      }
      builtin.call(call);
    }
    return Control.RETURN;
  }
}
