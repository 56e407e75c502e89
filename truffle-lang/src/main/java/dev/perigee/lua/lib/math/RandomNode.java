package dev.perigee.lua.lib.math;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.runtime.BuiltinFunction;

/** {@code random}. */
final class RandomNode extends BuiltinNode {
  private static final int FLOAT = SUBCLASS_PATH;
  private static final int ALL_BITS = SUBCLASS_PATH << 1;
  private static final int UP_TO = SUBCLASS_PATH << 2;
  private static final int BETWEEN = SUBCLASS_PATH << 3;

  RandomNode(BuiltinFunction function) {
    super(function);
  }

  @Override
  public int execute(long vm, long frame) {
    long count = Transfer.count(vm);
    if (count == 0) {
      enter(FLOAT);
      return result(vm, Word.ofFloat(Xoshiro.nextFloat(vm)));
    } else if (count == 2) {
      enter(BETWEEN);
      return between(vm, integer(vm, 0), integer(vm, 1));
    } else if (count > 2) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.error(context, "wrong number of arguments");
    }
    long high = integer(vm, 0);
    if (high == 0) {
      enter(ALL_BITS);
      return result(vm, Word.ofInteger(vm, Xoshiro.next(vm)));
    }
    enter(UP_TO);
    return between(vm, 1, high);
  }

  private int between(long vm, long low, long high) {
    require(low <= high, 0, "interval is empty");
    return result(vm, Word.ofInteger(vm, low + Xoshiro.nextUpTo(vm, high - low)));
  }
}
