package dev.perigee.lua.nodes;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.ir.Reason;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.runtime.ScriptFunction;

/** An instruction of a function written in Lua. */
abstract class ScriptNode extends InstructionNode {
  final ScriptFunction function;
  final int pc;

  ScriptNode(ScriptFunction function, int pc) {
    this.function = function;
    this.pc = pc;
  }

  final Instruction code() {
    return function.prototype().code().get(pc);
  }

  @Override
  public final String explain(Reason reason) {
    return Causes.of(code().op(), reason);
  }

  /** The frame register of a bytecode register. */
  static int register(int number) {
    return ScriptFunction.FIRST_REGISTER + number;
  }

  final Operand operand(int registerOrConstant) {
    return Operand.of(function, registerOrConstant);
  }
}
