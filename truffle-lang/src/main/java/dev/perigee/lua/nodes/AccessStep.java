package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.runtime.LuaFunction;
import org.jspecify.annotations.Nullable;

/** What a step of reading and a step of writing share: the metamethod that may take over. */
abstract class AccessStep extends ProfiledNode {
  /** How many handlers that are tables have led here. */
  final int depth;

  private final LuaFunction function;
  private final int pc;
  private final Metamethod event;
  @Child private @Nullable MetamethodLookup lookup;
  @Child private @Nullable CallSite handlerCall;

  AccessStep(LuaFunction function, int pc, Metamethod event, int depth) {
    this.function = function;
    this.pc = pc;
    this.event = event;
    this.depth = depth;
  }

  final MetamethodLookup handlers() {
    if (lookup == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      lookup = new MetamethodLookup(function, event);
    }
    return lookup;
  }

  /** Calls a handler whose arguments are in the transfer area. */
  final int callHandler(long vm, long frame, long handler) {
    if (handlerCall == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      handlerCall = new CallSite(function, pc, false);
    }
    return handlerCall.call(vm, frame, handler, Arguments.READY);
  }

  /** The object is no table and has no handler. */
  final int fail(long object) {
    CompilerDirectives.transferToInterpreter();
    return Failures.index(function, pc, object, depth == 0);
  }
}
