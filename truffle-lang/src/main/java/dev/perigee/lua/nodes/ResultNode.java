package dev.perigee.lua.nodes;

import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.ScriptFunction;

/** An instruction that ends by setting one register, perhaps to a metamethod's first result. */
abstract class ResultNode extends ScriptNode {
  final int target;

  ResultNode(ScriptFunction function, int pc) {
    super(function, pc);
    target = register(code().a());
  }

  int deliver(long frame, long value) {
    Frame.set(frame, target, value);
    return pc + 1;
  }

  @Override
  public int resume(long vm, long frame) {
    return deliver(frame, ValueLists.at(vm, 0));
  }
}
