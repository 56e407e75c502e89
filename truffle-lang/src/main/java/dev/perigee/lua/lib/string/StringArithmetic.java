package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.Arguments;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.nodes.Operators;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Nesting;

/** The metamethods that let strings take part in arithmetic as the numbers that they spell. */
enum StringArithmetic implements Builtin {
  ADD(Metamethod.ADD),
  SUB(Metamethod.SUB),
  MUL(Metamethod.MUL),
  MOD(Metamethod.MOD),
  POW(Metamethod.POW),
  DIV(Metamethod.DIV),
  IDIV(Metamethod.IDIV),
  UNM(Metamethod.UNM);

  private final Metamethod event;

  StringArithmetic(Metamethod event) {
    this.event = event;
  }

  Metamethod event() {
    return event;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new Operation(function, event).alone();
  }

  private static final class Operation extends StringNode implements Arguments {
    private static final int INTEGERS = SUBCLASS_PATH;
    private static final int FLOATS = SUBCLASS_PATH << 1;
    private static final int HANDLER = SUBCLASS_PATH << 2;

    private final Metamethod event;
    @Child private MetamethodLookup handlers;
    @Child private CallSite site;

    Operation(BuiltinFunction function, Metamethod event) {
      super(function);
      this.event = event;
      handlers = new MetamethodLookup(function, event);
      site = new CallSite(function, 0, false);
    }

    @Override
    public int execute(long vm, long frame) {
      long a = Conversions.toNumber(vm, argument(vm, 0));
      long b = Transfer.count(vm) == 1 ? a : Conversions.toNumber(vm, argument(vm, 1));
      if (a == Word.NIL || b == Word.NIL) {
        enter(HANDLER);
        return defer(vm, frame);
      } else if (!Operators.alwaysGivesFloat(event) && Word.isInteger(a) && Word.isInteger(b)) {
        enter(INTEGERS);
        long integer = Operators.onIntegers(event, Word.asInteger(a), Word.asInteger(b));
        return result(vm, Word.ofInteger(vm, integer));
      }
      enter(FLOATS);
      double number = Operators.onFloats(event, Values.toFloat(a), Values.toFloat(b));
      return result(vm, Word.ofFloat(number));
    }

    /** The right operand has not had its turn, since the left one's metamethod comes first. */
    private int defer(long vm, long frame) {
      long right = argument(vm, 1);
      long handler = Values.isString(right) ? Word.NIL : handlers.of(vm, right);
      if (handler == Word.NIL) {
        CompilerDirectives.transferToInterpreter();
        String left = LuaType.of(argument(vm, 0)).text();
        throw Checks.error(
            context,
            "attempt to "
                + event.event()
                + " a '"
                + left
                + "' with a '"
                + LuaType.of(right).text()
                + "'");
      }
      return site.call(vm, frame, handler, this);
    }

    @Override
    public void pass(long vm, long frame) {
      ValueLists.set(vm, argument(vm, 0), argument(vm, 1));
      Nesting.enter(vm);
    }

    @Override
    public int resume(long vm, long frame) {
      Nesting.leave(vm);
      return result(vm, argument(vm, 0));
    }
  }
}
