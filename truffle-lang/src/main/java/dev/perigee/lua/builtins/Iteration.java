package dev.perigee.lua.builtins;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Traversal;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.nodes.Arguments;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.nodes.Destination;
import dev.perigee.lua.nodes.KeyedReader;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaFunction;

/** {@code next}, {@code pairs} and {@code ipairs}. */
public enum Iteration implements Builtin {
  NEXT,
  PAIRS,
  IPAIRS,
  /** The function that {@code ipairs} returns. */
  IPAIRS_STEP;

  private static final int INDEX = 1;

  @Override
  public int registerCount() {
    return INDEX + 1;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case NEXT -> new Next(function);
          case PAIRS -> new AllPairs(function);
          case IPAIRS -> new IndexPairs(function);
          case IPAIRS_STEP -> new Step(function);
        };
    return node.alone();
  }

  private static final class Next extends BuiltinNode {
    Next(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long table = table(vm, 0);
      long from = has(vm, 1) ? Traversal.positionOf(vm, table, argument(vm, 1)) : Traversal.START;
      if (from == Traversal.END) {
        CompilerDirectives.transferToInterpreter();
        throw LuaError.here("invalid key to 'next'");
      }
      long next = Traversal.advance(vm, table, from);
      return next == Traversal.END
          ? result(vm, Word.NIL)
          : results(vm, Traversal.keyAt(vm, table, next), Traversal.valueAt(vm, table, next));
    }
  }

  private static final class AllPairs extends BuiltinNode {
    private static final int METAMETHOD = SUBCLASS_PATH;

    private final HeapConstant next;
    @Child private MetamethodLookup pairs;
    @Child private CallSite site;

    AllPairs(BuiltinFunction function) {
      super(function);
      next = context.closure(NEXT);
      pairs = new MetamethodLookup(function, Metamethod.PAIRS);
      site = new CallSite(function, 0, false);
    }

    @Override
    public int execute(long vm, long frame) {
      long object = any(vm, 0);
      long handler = pairs.of(vm, object);
      if (handler == Word.NIL) {
        ValueLists.set(vm, next.get(vm), object, Word.NIL);
        return Control.RETURN;
      }
      enter(METAMETHOD);
      ValueLists.set(vm, object);
      return site.call(vm, frame, handler, Arguments.READY);
    }

    @Override
    public int resume(long vm, long frame) {
      ValueLists.set(vm, argument(vm, 0), argument(vm, 1), argument(vm, 2));
      return Control.RETURN;
    }
  }

  private static final class IndexPairs extends BuiltinNode {
    private final HeapConstant step;

    IndexPairs(BuiltinFunction function) {
      super(function);
      step = context.closure(IPAIRS_STEP);
    }

    @Override
    public int execute(long vm, long frame) {
      ValueLists.set(vm, step.get(vm), any(vm, 0), Word.ofInteger(vm, 0));
      return Control.RETURN;
    }
  }

  private static final class Step extends BuiltinNode implements Destination {
    @Child private KeyedReader reader = new KeyedReader(this);

    Step(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long index = Word.ofInteger(vm, integer(vm, 1) + 1);
      Frame.set(frame, INDEX, index);
      return reader.index(vm, frame, argument(vm, 0), index);
    }

    @Override
    public int resume(long vm, long frame) {
      return deliver(vm, frame, argument(vm, 0));
    }

    @Override
    public int deliver(long vm, long frame, long value) {
      return value == Word.NIL ? result(vm, value) : results(vm, Frame.get(frame, INDEX), value);
    }

    @Override
    public LuaFunction function() {
      return function;
    }

    @Override
    public int pc() {
      return 0;
    }
  }
}
