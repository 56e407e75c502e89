package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/**
 * {@code ..} over a run of registers. With metamethods it works from the right, and marks each
 * register that it is done with, so that it knows where it is when a call comes back.
 */
final class ConcatNode extends ResultNode {
  private static final int METAMETHOD = 1;
  private static final long CONSUMED = Word.ofToken(0);

  private final RegisterList operands;
  @Child private @Nullable MetamethodCall metamethod;

  ConcatNode(ScriptFunction function, int pc) {
    super(function, pc);
    operands = new RegisterList(target, code().b(), false);
  }

  @Override
  public boolean isRepeatable() {
    return !hasEntered(METAMETHOD);
  }

  @Override
  public int execute(long vm, long frame) {
    operands.pass(vm, frame);
    long joined = Concatenation.ofList(vm);
    if (joined != Word.NIL) {
      return deliver(frame, joined);
    }
    enter(METAMETHOD);
    if (operands.count() == 2) {
      return callMetamethod(vm, frame, target);
    }
    CompilerDirectives.transferToInterpreter();
    return reduce(vm, frame, target + operands.count() - 1);
  }

  @Override
  public int resume(long vm, long frame) {
    if (operands.count() == 2) {
      return super.resume(vm, frame);
    }
    CompilerDirectives.transferToInterpreter();
    int last = target + operands.count() - 1;
    while (last > target + 1 && Frame.get(frame, last) == CONSUMED) {
      last--;
    }
    Frame.set(frame, last - 1, ValueLists.at(vm, 0));
    Frame.set(frame, last, CONSUMED);
    return reduce(vm, frame, last - 1);
  }

  private int reduce(long vm, long frame, int from) {
    for (int last = from; last > target; last--) {
      ValueLists.set(vm, Frame.get(frame, last - 1), Frame.get(frame, last));
      long joined = Concatenation.ofList(vm);
      if (joined == Word.NIL) {
        return callMetamethod(vm, frame, last - 1);
      }
      Frame.set(frame, last - 1, joined);
      Frame.set(frame, last, CONSUMED);
    }
    return pc + 1;
  }

  private int callMetamethod(long vm, long frame, int first) {
    if (metamethod == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      metamethod = new MetamethodCall(this, Metamethod.CONCAT);
    }
    long a = Frame.get(frame, first);
    long b = Frame.get(frame, first + 1);
    long handler = metamethod.find(vm, a, b);
    if (handler == Word.NIL) {
      CompilerDirectives.transferToInterpreter();
      int culprit = Concatenation.accepts(a) ? first + 1 : first;
      return Failures.operand(
          this, "concatenate", Frame.get(frame, culprit), culprit - register(0));
    }
    return metamethod.call(vm, frame, handler, a, b);
  }
}
