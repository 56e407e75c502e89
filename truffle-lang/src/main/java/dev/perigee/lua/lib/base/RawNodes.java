package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.Border;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that pass over metamethods. */
final class RawNodes {
  private RawNodes() {}

  static final class Equal extends BuiltinNode {
    private static final int NOT_A_TABLE = SUBCLASS_PATH;

    Equal(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long a = any(vm, 0);
      long b = any(vm, 1);
      if (Values.isTable(a)) {
        return result(vm, Word.ofBoolean(a == b));
      }
      enter(NOT_A_TABLE);
      return result(vm, Word.ofBoolean(Values.rawEquals(a, b)));
    }
  }

  static final class Get extends BuiltinNode {
    Get(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Tables.get(vm, table(vm, 0), any(vm, 1)));
    }
  }

  static final class Store extends BuiltinNode {
    Store(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long table = table(vm, 0);
      long key = any(vm, 1);
      long value = any(vm, 2);
      if (!Tables.trySet(vm, table, key, value)) {
        Control.retryInInterpreter();
        Tables.set(vm, table, key, value);
      }
      return result(vm, table);
    }
  }

  static final class Length extends BuiltinNode {
    private static final int TABLE = SUBCLASS_PATH;
    private static final int STRING = SUBCLASS_PATH << 1;

    @Child private Border border = new Border();

    Length(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long value = argument(vm, 0);
      if (Values.isTable(value)) {
        enter(TABLE);
        return result(vm, Word.ofInteger(vm, border.of(vm, value)));
      } else if (Values.isString(value)) {
        enter(STRING);
        return result(vm, Word.ofInteger(vm, Strings.length(value)));
      }
      CompilerDirectives.transferToInterpreter();
      throw Checks.wrongType(context, 0, "table or string", exactArgument(vm, 0));
    }
  }
}
