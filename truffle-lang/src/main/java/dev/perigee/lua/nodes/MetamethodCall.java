package dev.perigee.lua.nodes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;

/** Calls the metamethod of an operator. */
final class MetamethodCall extends ProfiledNode {
  private static final int FIRST = 1;
  private static final int SECOND = 2;

  @Child private MetamethodLookup first;
  @Child private MetamethodLookup second;
  @Child private CallSite site;

  MetamethodCall(ScriptNode owner, Metamethod event) {
    first = new MetamethodLookup(owner.function, event);
    second = new MetamethodLookup(owner.function, event);
    site = new CallSite(owner.function, owner.pc, false);
  }

  /** The first operand's metamethod, or else the second's, or nil. */
  long find(long vm, long a, long b) {
    long handler = first.of(vm, a);
    if (handler != Word.NIL) {
      enter(FIRST);
      return handler;
    }
    enter(SECOND);
    return second.of(vm, b);
  }

  long find(long vm, long operand) {
    return first.of(vm, operand);
  }

  int call(long vm, long frame, long handler, long a, long b) {
    ValueLists.set(vm, a, b);
    return site.call(vm, frame, handler, Arguments.READY);
  }
}
