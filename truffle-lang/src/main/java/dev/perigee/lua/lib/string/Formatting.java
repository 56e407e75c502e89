package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.ToString;
import dev.perigee.lua.nodes.Arguments;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Nesting;
import org.jspecify.annotations.Nullable;

/**
 * {@code string.format}. The first instruction usually does it all; the second is a loop that runs
 * once for each argument with a {@code __tostring} metamethod, and raises the errors.
 */
enum Formatting implements Builtin {
  FORMAT;

  private static final int PAUSED = 1;

  private static final int ARGUMENTS = 1;
  private static final int TEMPLATE = 2;
  private static final int BUFFER = 3;
  private static final int OFFSET = 4;
  private static final int INDEX = 5;
  private static final int FAULT = 6;

  @Override
  public int registerCount() {
    return FAULT + 1;
  }

  @Override
  public boolean repeats(int pc) {
    return pc == PAUSED;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new InstructionNode[] {new Start(function), new Paused(function)};
  }

  private static int pause(long vm, long frame, long buffer) {
    long place = Formatter.place(vm);
    Frame.set(frame, BUFFER, buffer);
    StringNode.setOffset(frame, OFFSET, place >>> 32);
    StringNode.setOffset(frame, INDEX, (int) place);
    StringNode.setOffset(frame, FAULT, Formatter.fault(vm));
    return PAUSED;
  }

  private static final class Start extends StringNode {
    private static final int PAUSE = SUBCLASS_PATH;

    Start(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long template = string(vm, 0);
      long outcome = Formatter.start(vm, template);
      if (Values.isString(outcome)) {
        return result(vm, outcome);
      }
      enter(PAUSE);
      Frame.set(frame, ARGUMENTS, ValueLists.pack(vm, 0));
      Frame.set(frame, TEMPLATE, template);
      return pause(vm, frame, outcome);
    }
  }

  private static final class Paused extends StringNode implements Arguments {
    @Child private @Nullable MetamethodLookup handlers;
    @Child private CallSite site;

    Paused(BuiltinFunction function) {
      super(function);
      site = new CallSite(function, PAUSED, false);
    }

    @Override
    public boolean takesValues() {
      return false;
    }

    private static long value(long frame) {
      return ValueLists.element(Frame.get(frame, ARGUMENTS), offset(frame, INDEX));
    }

    @Override
    public int execute(long vm, long frame) {
      if (offset(frame, FAULT) != FormatFault.NEEDS_METAMETHOD.ordinal()) {
        CompilerDirectives.transferToInterpreter();
        FormatFault fault = FormatFault.values()[(int) offset(frame, FAULT)];
        long template = Frame.get(frame, TEMPLATE);
        int index = (int) offset(frame, INDEX);
        throw fault.error(context, template, (int) offset(frame, OFFSET), index, value(frame));
      } else if (handlers == null) {
        CompilerDirectives.transferToInterpreterAndInvalidate();
        handlers = new MetamethodLookup(function, Metamethod.TOSTRING);
      }
      return site.call(vm, frame, handlers.of(vm, value(frame)), this);
    }

    @Override
    public void pass(long vm, long frame) {
      ValueLists.set(vm, value(frame));
      Nesting.enter(vm);
    }

    @Override
    public int resume(long vm, long frame) {
      long converted = ToString.checked(context, vm, argument(vm, 0));
      Nesting.leave(vm);
      long outcome =
          Formatter.resume(
              vm,
              Frame.get(frame, BUFFER),
              Frame.get(frame, TEMPLATE),
              Frame.get(frame, ARGUMENTS),
              offset(frame, OFFSET),
              offset(frame, INDEX),
              converted);
      return Values.isString(outcome) ? result(vm, outcome) : pause(vm, frame, outcome);
    }
  }
}
