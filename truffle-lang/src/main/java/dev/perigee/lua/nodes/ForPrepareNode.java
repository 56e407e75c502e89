package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.dsl.GenerateInline;
import com.oracle.truffle.api.dsl.ImportStatic;
import com.oracle.truffle.api.dsl.Specialization;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.ScriptFunction;

/**
 * Starts a numeric loop. An integer loop's limit becomes the exact last value of its index, so that
 * stepping can never overflow.
 */
@GenerateInline(false)
@ImportStatic({Word.class, Values.class})
abstract class ForPrepareNode extends BranchNode {
  private final int index;

  ForPrepareNode(ScriptFunction function, int pc) {
    super(function, pc);
    index = register(code().a());
  }

  @Override
  public final int execute(long vm, long frame) {
    long limit = Frame.get(frame, index + 1);
    return executeOn(vm, frame, Frame.get(frame, index), limit, Frame.get(frame, index + 2));
  }

  abstract int executeOn(long vm, long frame, long start, long limit, long step);

  @Specialization(guards = {"isInteger(start)", "isInteger(limit)", "isInteger(step)"})
  final int integers(long vm, long frame, long start, long limit, long step) {
    return count(vm, frame, Word.asInteger(start), Word.asInteger(limit), Word.asInteger(step));
  }

  @Specialization(guards = {"isInteger(start)", "isFloat(limit)", "isInteger(step)"})
  final int floatLimit(long vm, long frame, long start, long limit, long step) {
    long by = Word.asInteger(step);
    double bound = by < 0 ? Math.ceil(Word.asFloat(limit)) : Math.floor(Word.asFloat(limit));
    // The cast saturates, which is right unless no integer at all is on the loop's side.
    if (by > 0 && !(bound >= -0x1p63) || by < 0 && bound >= 0x1p63) {
      return jump();
    }
    long last = Double.isNaN(bound) ? Long.MIN_VALUE : (long) bound;
    return count(vm, frame, Word.asInteger(start), last, by);
  }

  @Specialization(
      guards = {
        "isNumber(start)",
        "isNumber(limit)",
        "isNumber(step)",
        "isFloat(start) || isFloat(step)"
      })
  final int floats(long vm, long frame, long start, long limit, long step) {
    double from = Values.toFloat(start);
    double to = Values.toFloat(limit);
    double by = Values.toFloat(step);
    checkStep(by == 0);
    if (by > 0 ? to < from : from < to) {
      return jump();
    }
    return begin(frame, Word.ofFloat(from), Word.ofFloat(to), Word.ofFloat(by));
  }

  @Specialization(guards = "!isNumber(start) || (!isNumber(limit) || !isNumber(step))")
  final int coerced(long vm, long frame, long start, long limit, long step) {
    CompilerDirectives.transferToInterpreter();
    if (Word.isInteger(start) && Word.isInteger(step)) {
      checkStep(Word.asInteger(step) == 0);
      return executeOn(vm, frame, start, number(vm, limit, "limit"), step);
    }
    long to = number(vm, limit, "limit");
    long by = number(vm, step, "step");
    return floats(vm, frame, number(vm, start, "initial value"), to, by);
  }

  private static long number(long vm, long value, String role) {
    long number = Conversions.toNumber(vm, value);
    if (number == Word.NIL) {
      String type = Conversions.typeName(vm, value);
      throw LuaError.here("bad 'for' " + role + " (number expected, got " + type + ")");
    }
    return number;
  }

  private static void checkStep(boolean isZero) {
    if (isZero) {
      CompilerDirectives.transferToInterpreter();
      throw LuaError.here("'for' step is zero");
    }
  }

  private int count(long vm, long frame, long start, long limit, long step) {
    checkStep(step == 0);
    if (step > 0 ? limit < start : start < limit) {
      return jump();
    }
    long last =
        step > 0 ? limit - excess(limit - start, step) : limit + excess(start - limit, -step);
    return begin(
        frame, Word.ofInteger(vm, start), Word.ofInteger(vm, last), Word.ofInteger(vm, step));
  }

  /** The unsigned remainder. */
  private static long excess(long distance, long stride) {
    if (stride == 1) {
      return 0;
    } else if ((distance | stride) >= 0) {
      return distance % stride;
    }
    CompilerDirectives.transferToInterpreter();
    return Long.remainderUnsigned(distance, stride);
  }

  private int begin(long frame, long start, long last, long step) {
    Frame.set(frame, index, start);
    Frame.set(frame, index + 1, last);
    Frame.set(frame, index + 2, step);
    Frame.set(frame, index + 3, start);
    return goOn();
  }
}
