package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.dsl.NeverDefault;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.runtime.ScriptFunction;

/** An operator with one or two operands; a unary one passes its operand twice, as Lua does. */
abstract class OperatorNode extends ResultNode {
  final Metamethod event;
  private final Operand left;
  private final Operand right;

  OperatorNode(ScriptFunction function, int pc, Metamethod event, boolean unary) {
    super(function, pc);
    this.event = event;
    left = operand(code().b());
    right = unary ? left : operand(code().c());
  }

  final long left(long vm, long frame) {
    return left.get(vm, frame);
  }

  final long right(long vm, long frame) {
    return right.get(vm, frame);
  }

  @NeverDefault
  final MetamethodCall createCall() {
    return new MetamethodCall(this, event);
  }

  final int callMetamethod(long vm, long frame, long a, long b, MetamethodCall call) {
    long handler = call.find(vm, a, b);
    if (handler == Word.NIL) {
      CompilerDirectives.transferToInterpreter();
      return Failures.operator(this, a, b);
    }
    return call.call(vm, frame, handler, a, b);
  }
}
