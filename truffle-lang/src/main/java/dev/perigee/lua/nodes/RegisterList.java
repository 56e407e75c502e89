package dev.perigee.lua.nodes;

import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.ValueLists;

/** A run of registers, followed by the open values if {@code open}. */
record RegisterList(int first, int count, boolean open) implements Arguments {
  @Override
  @ExplodeLoop
  public void pass(long vm, long frame) {
    if (open) {
      ValueLists.shift(vm, count);
    } else {
      Transfer.setCount(vm, count);
    }
    for (int i = 0; i < count; i++) {
      Transfer.set(vm, i, Frame.get(frame, first + i));
    }
  }
}
