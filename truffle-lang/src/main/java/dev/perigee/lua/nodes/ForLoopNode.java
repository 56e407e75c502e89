package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.dsl.GenerateInline;
import com.oracle.truffle.api.dsl.ImportStatic;
import com.oracle.truffle.api.dsl.Specialization;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.runtime.ScriptFunction;

/** Steps a numeric loop. */
@GenerateInline(false)
@ImportStatic(Word.class)
abstract class ForLoopNode extends ScriptNode {
  private final int index;
  private final int body;
  private final ValueProfile steps = new ValueProfile();

  ForLoopNode(ScriptFunction function, int pc) {
    super(function, pc);
    index = register(code().a());
    body = code().d();
  }

  @Override
  public final int execute(long vm, long frame) {
    long last = Frame.get(frame, index + 1);
    return executeOn(vm, frame, Frame.get(frame, index), last, Frame.get(frame, index + 2));
  }

  abstract int executeOn(long vm, long frame, long current, long last, long step);

  @Specialization(guards = {"isInteger(current)", "isInteger(last)", "isInteger(step)"})
  final int integers(long vm, long frame, long current, long last, long step) {
    long by = steps.of(Word.asInteger(step));
    long at = Word.asInteger(current);
    long end = Word.asInteger(last);
    return (by > 0 ? at < end : end < at) ? repeat(frame, Word.ofInteger(vm, at + by)) : pc + 1;
  }

  @Specialization(guards = {"isFloat(current)", "isFloat(last)", "isFloat(step)"})
  final int floats(long vm, long frame, long current, long last, long step) {
    double by = Word.asFloat(step);
    double next = Word.asFloat(current) + by;
    double end = Word.asFloat(last);
    return (by > 0 ? next <= end : end <= next) ? repeat(frame, Word.ofFloat(next)) : pc + 1;
  }

  /** Only the debug library can bring this about. */
  @Specialization(guards = "!isIntact(current, last, step)")
  final int damaged(long vm, long frame, long current, long last, long step) {
    CompilerDirectives.transferToInterpreter();
    throw LuaError.here("'for' state was changed");
  }

  static boolean isIntact(long current, long last, long step) {
    return Word.isInteger(current) && Word.isInteger(last) && Word.isInteger(step)
        || Word.isFloat(current) && Word.isFloat(last) && Word.isFloat(step);
  }

  private int repeat(long frame, long next) {
    Frame.set(frame, index, next);
    Frame.set(frame, index + 3, next);
    return body;
  }
}
