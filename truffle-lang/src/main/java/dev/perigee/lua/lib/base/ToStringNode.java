package dev.perigee.lua.lib.base;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.nodes.Arguments;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Nesting;

/** {@code tostring}. */
final class ToStringNode extends BuiltinNode implements Arguments {
  private static final int RAW = SUBCLASS_PATH;
  private static final int METAMETHOD = SUBCLASS_PATH << 1;

  @Child private MetamethodLookup lookup;
  @Child private CallSite site;

  ToStringNode(BuiltinFunction function) {
    super(function);
    lookup = new MetamethodLookup(function, Metamethod.TOSTRING);
    site = new CallSite(function, 0, false);
  }

  @Override
  public int execute(long vm, long frame) {
    long value = any(vm, 0);
    long handler = lookup.of(vm, value);
    if (handler == Word.NIL) {
      enter(RAW);
      return result(vm, ToString.raw(vm, value));
    }
    enter(METAMETHOD);
    return site.call(vm, frame, handler, this);
  }

  @Override
  public void pass(long vm, long frame) {
    Transfer.setCount(vm, 1);
    Nesting.enter(vm);
  }

  @Override
  public int resume(long vm, long frame) {
    long string = ToString.checked(context, vm, argument(vm, 0));
    Nesting.leave(vm);
    return result(vm, string);
  }
}
