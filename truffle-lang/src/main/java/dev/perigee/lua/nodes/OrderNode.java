package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.dsl.Cached;
import com.oracle.truffle.api.dsl.GenerateInline;
import com.oracle.truffle.api.dsl.ImportStatic;
import com.oracle.truffle.api.dsl.NeverDefault;
import com.oracle.truffle.api.dsl.Specialization;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.number.Arithmetic;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/** {@code <} and {@code <=}. As in Lua 5.3, {@code a <= b} falls back on {@code not (b < a)}. */
@GenerateInline(false)
@ImportStatic({Word.class, Values.class})
abstract class OrderNode extends ComparisonNode {
  private final boolean orEqual;
  @Child private @Nullable MetamethodCall fallback;

  OrderNode(ScriptFunction function, int pc) {
    super(function, pc);
    orEqual = code().op() == Opcode.LESS_EQUAL;
  }

  @Override
  public final int execute(long vm, long frame) {
    return executeOn(vm, frame, left.get(vm, frame), right.get(vm, frame));
  }

  abstract int executeOn(long vm, long frame, long a, long b);

  @Specialization(guards = {"isFloat(a)", "isFloat(b)"})
  final int floats(long vm, long frame, long a, long b) {
    double x = Word.asFloat(a);
    double y = Word.asFloat(b);
    return branch(orEqual ? x <= y : x < y);
  }

  @Specialization(guards = {"isInteger(a)", "isInteger(b)"})
  final int integers(long vm, long frame, long a, long b) {
    return order(Word.asInteger(a), Word.asInteger(b));
  }

  @Specialization(guards = {"isFloat(a)", "isInteger(b)"})
  final int floatAndInteger(long vm, long frame, long a, long b) {
    double x = Word.asFloat(a);
    long y = Word.asInteger(b);
    if (isExactConstant(y)) {
      return floats(vm, frame, a, Word.ofFloat(y));
    }
    return branch(orEqual ? Arithmetic.lessEqual(x, y) : Arithmetic.less(x, y));
  }

  @Specialization(guards = {"isInteger(a)", "isFloat(b)"})
  final int integerAndFloat(long vm, long frame, long a, long b) {
    long x = Word.asInteger(a);
    double y = Word.asFloat(b);
    if (isExactConstant(x)) {
      return floats(vm, frame, Word.ofFloat(x), b);
    }
    return branch(orEqual ? Arithmetic.lessEqual(x, y) : Arithmetic.less(x, y));
  }

  @Specialization(guards = {"isString(a)", "isString(b)"})
  final int strings(long vm, long frame, long a, long b) {
    return order(Strings.compare(a, b), 0);
  }

  @Specialization(guards = "needsMetamethod(a, b)")
  final int others(
      long vm, long frame, long a, long b, @Cached("createCall()") MetamethodCall call) {
    Frame.set(frame, ScriptFunction.SCRATCH_REGISTER, Word.FALSE);
    long handler = call.find(vm, a, b);
    if (handler != Word.NIL) {
      return call.call(vm, frame, handler, a, b);
    }
    if (fallback == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      fallback = new MetamethodCall(this, Metamethod.LT);
    }
    handler = orEqual ? fallback.find(vm, b, a) : Word.NIL;
    if (handler == Word.NIL) {
      CompilerDirectives.transferToInterpreter();
      return Failures.comparison(this, a, b);
    }
    Frame.set(frame, ScriptFunction.SCRATCH_REGISTER, Word.TRUE);
    return fallback.call(vm, frame, handler, b, a);
  }

  @Override
  public final int resume(long vm, long frame) {
    boolean negates = orEqual && Frame.get(frame, ScriptFunction.SCRATCH_REGISTER) == Word.TRUE;
    return branch(Word.isTruthy(ValueLists.at(vm, 0)) != negates);
  }

  private int order(long a, long b) {
    return branch(orEqual ? a <= b : a < b);
  }

  private static boolean isExactConstant(long integer) {
    return Control.isConstant(integer) && Word.fitsSmall(integer);
  }

  static boolean needsMetamethod(long a, long b) {
    return Values.isNumber(a) ? !Values.isNumber(b) : !Values.isString(a) || !Values.isString(b);
  }

  @NeverDefault
  final MetamethodCall createCall() {
    return new MetamethodCall(this, orEqual ? Metamethod.LE : Metamethod.LT);
  }
}
