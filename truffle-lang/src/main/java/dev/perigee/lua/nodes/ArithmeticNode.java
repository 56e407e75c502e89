package dev.perigee.lua.nodes;

import com.oracle.truffle.api.dsl.Cached;
import com.oracle.truffle.api.dsl.GenerateInline;
import com.oracle.truffle.api.dsl.ImportStatic;
import com.oracle.truffle.api.dsl.Specialization;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.bytecode.Constant;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.ScriptFunction;

/** {@code + - * / // % ^} and negation. */
@GenerateInline(false)
@ImportStatic({Word.class, Values.class})
abstract class ArithmeticNode extends OperatorNode {
  /** PUC Lua adds the negative of a small literal, so {@code -0.0 - 0} has no sign. */
  private final boolean subtractsZero;

  ArithmeticNode(ScriptFunction function, int pc, Metamethod event) {
    super(function, pc, event, event == Metamethod.UNM);
    subtractsZero =
        event == Metamethod.SUB
            && code().c() < 0
            && function.prototype().constants().get(~code().c()) instanceof Constant.Int(long value)
            && value == 0;
  }

  @Override
  public final int execute(long vm, long frame) {
    return executeOn(vm, frame, left(vm, frame), right(vm, frame));
  }

  abstract int executeOn(long vm, long frame, long a, long b);

  @Specialization(guards = {"isFloat(a)", "isFloat(b)"})
  final int floats(long vm, long frame, long a, long b) {
    return onFloats(frame, Word.asFloat(a), Word.asFloat(b));
  }

  @Specialization(guards = {"isInteger(a)", "isInteger(b)"})
  final int integers(long vm, long frame, long a, long b) {
    long x = Word.asInteger(a);
    long y = Word.asInteger(b);
    return Operators.alwaysGivesFloat(event)
        ? onFloats(frame, x, y)
        : deliver(frame, Word.ofInteger(vm, Operators.onIntegers(event, x, y)));
  }

  @Specialization(guards = {"isFloat(a)", "isInteger(b)"})
  final int floatAndInteger(long vm, long frame, long a, long b) {
    return onFloats(frame, Word.asFloat(a), subtractsZero ? -0.0 : Word.asInteger(b));
  }

  @Specialization(guards = {"isInteger(a)", "isFloat(b)"})
  final int integerAndFloat(long vm, long frame, long a, long b) {
    return onFloats(frame, Word.asInteger(a), Word.asFloat(b));
  }

  @Specialization(guards = "!isNumber(a) || !isNumber(b)")
  final int others(
      long vm, long frame, long a, long b, @Cached("createCall()") MetamethodCall call) {
    return callMetamethod(vm, frame, a, b, call);
  }

  private int onFloats(long frame, double a, double b) {
    return deliver(frame, Word.ofFloat(Operators.onFloats(event, a, b)));
  }
}
