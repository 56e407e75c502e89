package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaContext;

/** {@code getmetatable} and {@code setmetatable}. */
final class MetatableNodes {
  private MetatableNodes() {}

  static final class Get extends BuiltinNode {
    private static final int SHARED = SUBCLASS_PATH;
    private static final int PROTECTED = SUBCLASS_PATH << 1;

    @Child private MetamethodLookup protection;

    Get(BuiltinFunction function) {
      super(function);
      protection = new MetamethodLookup(function, Metamethod.METATABLE);
    }

    @Override
    public int execute(long vm, long frame) {
      long value = any(vm, 0);
      if (!Values.hasOwnMetatable(value)) {
        enter(SHARED);
      }
      long metatable = Values.metatable(vm, value);
      long standIn = protection.in(vm, metatable);
      if (standIn == Word.NIL) {
        return result(vm, metatable);
      }
      enter(PROTECTED);
      return result(vm, standIn);
    }
  }

  static final class Change extends BuiltinNode {
    private static final int TELLS_COLLECTOR = SUBCLASS_PATH;

    @Child private MetamethodLookup protection;
    @Child private MetamethodLookup finalizer;
    @Child private MetamethodLookup mode;

    Change(BuiltinFunction function) {
      super(function);
      protection = new MetamethodLookup(function, Metamethod.METATABLE);
      finalizer = new MetamethodLookup(function, Metamethod.GC);
      mode = new MetamethodLookup(function, Metamethod.MODE);
    }

    @Override
    public int execute(long vm, long frame) {
      long table = table(vm, 0);
      long metatable = argument(vm, 1);
      if (has(vm, 1) ? !Values.isTable(metatable) : Transfer.count(vm) < 2) {
        CompilerDirectives.transferToInterpreter();
        throw Checks.wrongType(context, 1, "nil or table", exactArgument(vm, 1));
      } else if (protection.ofTable(vm, table) != Word.NIL) {
        CompilerDirectives.transferToInterpreter();
        throw Checks.error(context, "cannot change a protected metatable");
      }
      if (finalizer.in(vm, metatable) == Word.NIL && mode.in(vm, metatable) == Word.NIL) {
        Values.setPlainMetatable(vm, table, metatable);
      } else {
        enter(TELLS_COLLECTOR);
        setAndTellCollector(context, table, metatable);
      }
      return result(vm, table);
    }

    @TruffleBoundary
    private static void setAndTellCollector(LuaContext context, long table, long metatable) {
      Values.setMetatable(context.vm(), table, metatable);
      context.safepoints().expectWaiting();
    }
  }
}
