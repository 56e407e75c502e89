package dev.perigee.lua.nodes;

import com.oracle.truffle.api.dsl.Cached;
import com.oracle.truffle.api.dsl.GenerateInline;
import com.oracle.truffle.api.dsl.ImportStatic;
import com.oracle.truffle.api.dsl.Specialization;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.ScriptFunction;

/** {@code #}. */
@GenerateInline(false)
@ImportStatic(Values.class)
abstract class LengthNode extends OperatorNode {
  LengthNode(ScriptFunction function, int pc) {
    super(function, pc, Metamethod.LEN, true);
  }

  @Override
  public final int execute(long vm, long frame) {
    return executeOn(vm, frame, left(vm, frame));
  }

  abstract int executeOn(long vm, long frame, long value);

  @Specialization(guards = "isString(value)")
  final int string(long vm, long frame, long value) {
    return deliver(frame, Word.ofInteger(vm, Strings.length(value)));
  }

  @Specialization(guards = "isTable(value)")
  final int table(
      long vm,
      long frame,
      long value,
      @Cached.Exclusive @Cached("createCall()") MetamethodCall call,
      @Cached("new()") Border border) {
    long handler = call.find(vm, value);
    return handler == Word.NIL
        ? deliver(frame, Word.ofInteger(vm, border.of(vm, value)))
        : call.call(vm, frame, handler, value, value);
  }

  @Specialization(guards = {"!isString(value)", "!isTable(value)"})
  final int other(
      long vm,
      long frame,
      long value,
      @Cached.Exclusive @Cached("createCall()") MetamethodCall call) {
    return callMetamethod(vm, frame, value, value, call);
  }
}
