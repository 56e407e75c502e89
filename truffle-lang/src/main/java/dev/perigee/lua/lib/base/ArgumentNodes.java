package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.CaseProfile;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that only look at their arguments. */
final class ArgumentNodes {
  private ArgumentNodes() {}

  static final class Assert extends BuiltinNode {
    private static final int FAILED = SUBCLASS_PATH;

    private final HeapConstant raise;

    Assert(BuiltinFunction function) {
      super(function);
      raise = context.closure(Raise.FAILED_ASSERTION);
    }

    @Override
    public int execute(long vm, long frame) {
      if (Word.isTruthy(any(vm, 0))) {
        return Control.RETURN;
      }
      enter(FAILED);
      return Control.call(vm, raise.get(vm), raise.object().descriptor());
    }

    /** Never reached, but the compiler follows every call here. */
    @Override
    public int resume(long vm, long frame) {
      return Control.RETURN;
    }
  }

  static final class Select extends BuiltinNode {
    private static final int COUNT = SUBCLASS_PATH;

    private final ValueProfile skipped = new ValueProfile();

    Select(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long count = Transfer.count(vm);
      long selector = argument(vm, 0);
      if (mayEnter(COUNT) && Values.isString(selector) && Strings.byteAt(selector, 0) == '#') {
        enter(COUNT);
        return result(vm, Word.ofInteger(vm, count - 1));
      }
      long index = integer(vm, 0);
      long first = index < 0 ? count + index : Math.min(index, count);
      require(first >= 1, 0, "index out of range");
      ValueLists.shift(vm, -skipped.of(first));
      return Control.RETURN;
    }
  }

  /** Its results are the constants that literals are, so that comparing them folds. */
  static final class Type extends BuiltinNode {
    private final CaseProfile types = new CaseProfile();

    @CompilationFinal(dimensions = 1)
    private final HeapConstant[] names;

    Type(BuiltinFunction function) {
      super(function);
      LuaType[] all = LuaType.values();
      names = new HeapConstant[all.length];
      for (LuaType type : all) {
        names[type.ordinal()] = context.space().constants().of(type.name(context.vm()));
      }
    }

    @Override
    public int execute(long vm, long frame) {
      return name(vm, types.of(LuaType.indexOf(any(vm, 0))));
    }

    private int name(long vm, int type) {
      return result(vm, names[type].get(vm));
    }
  }
}
