package dev.perigee.lua.runtime;

import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import dev.perigee.jit.guest.InstructionNode;

/** The Truffle tree of a function. Its frames live on guest stacks, not in Truffle frames. */
final class FunctionRoot extends RootNode {
  private final LuaFunction function;
  @Children private final InstructionNode[] instructions;

  FunctionRoot(LuaFunction function, InstructionNode[] instructions) {
    super(null);
    this.function = function;
    this.instructions = instructions;
  }

  InstructionNode[] instructions() {
    return instructions;
  }

  /** Takes a closure of this function, with its arguments in the transfer area. */
  @Override
  public Object execute(VirtualFrame frame) {
    return function.context().tryCall((Long) frame.getArguments()[0]);
  }

  @Override
  public String getName() {
    return function.name();
  }
}
