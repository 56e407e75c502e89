package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Fields;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.Border;
import dev.perigee.lua.nodes.CaseProfile;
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
    private static final int NAME = SUBCLASS_PATH;
    private static final int ELEMENT = SUBCLASS_PATH << 1;
    private static final int OTHER = SUBCLASS_PATH << 2;

    private final CaseProfile kinds = new CaseProfile();

    Get(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long table = table(vm, 0);
      long key = any(vm, 1);
      if (mayEnter(NAME) && Values.isShortString(key)) {
        enter(NAME);
        return result(vm, Fields.get(vm, table, key));
      } else if (mayEnter(ELEMENT)
          && Word.isInteger(key)
          && Word.below(Word.asInteger(key) - 1, ArrayPart.length(table))) {
        enter(ELEMENT);
        return element(vm, table, Word.asInteger(key), kinds.of(ArrayPart.kind(table)));
      }
      enter(OTHER);
      return result(vm, Tables.get(vm, table, key));
    }

    private static int element(long vm, long table, long index, int kind) {
      return result(vm, ArrayPart.get(vm, table, kind, index));
    }
  }

  static final class Store extends BuiltinNode {
    Store(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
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
