package dev.perigee.lua.nodes;

import com.oracle.truffle.api.dsl.Cached;
import com.oracle.truffle.api.dsl.GenerateInline;
import com.oracle.truffle.api.dsl.ImportStatic;
import com.oracle.truffle.api.dsl.Specialization;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.runtime.ScriptFunction;

/** {@code & | ~ << >>}. */
@GenerateInline(false)
@ImportStatic({Word.class, Conversions.class})
abstract class BitwiseNode extends OperatorNode {
  BitwiseNode(ScriptFunction function, int pc, Metamethod event) {
    super(function, pc, event, event == Metamethod.BNOT);
  }

  @Override
  public final int execute(long vm, long frame) {
    return executeOn(vm, frame, left(vm, frame), right(vm, frame));
  }

  abstract int executeOn(long vm, long frame, long a, long b);

  @Specialization(guards = {"isInteger(a)", "isInteger(b)"})
  final int integers(long vm, long frame, long a, long b) {
    return onBits(vm, frame, Word.asInteger(a), Word.asInteger(b));
  }

  @Specialization(guards = {"isIntegral(a)", "isIntegral(b)"})
  final int wholeNumbers(long vm, long frame, long a, long b) {
    return onBits(vm, frame, Conversions.toInteger(a), Conversions.toInteger(b));
  }

  @Specialization(guards = "!isIntegral(a) || !isIntegral(b)")
  final int others(
      long vm, long frame, long a, long b, @Cached("createCall()") MetamethodCall call) {
    return callMetamethod(vm, frame, a, b, call);
  }

  private int onBits(long vm, long frame, long a, long b) {
    return deliver(frame, Word.ofInteger(vm, Operators.onBits(event, a, b)));
  }
}
