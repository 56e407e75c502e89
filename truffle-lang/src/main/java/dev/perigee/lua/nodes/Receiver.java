package dev.perigee.lua.nodes;

import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.ValueLists;

/** Moves a fixed number of values from the transfer area to registers, padding with nil. */
final class Receiver extends ProfiledNode {
  private static final int FEWER = 1;

  private final int first;
  private final int count;

  Receiver(int first, int count) {
    this.first = first;
    this.count = count;
  }

  @ExplodeLoop
  void receive(long vm, long frame) {
    if (hasEntered(FEWER) || count > 0 && Transfer.count(vm) < count) {
      enter(FEWER);
      for (int i = 0; i < count; i++) {
        Frame.set(frame, first + i, ValueLists.at(vm, i));
      }
    } else {
      for (int i = 0; i < count; i++) {
        Frame.set(frame, first + i, Transfer.get(vm, i));
      }
    }
  }
}
