package dev.perigee.lua.lib.math;

import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.RoutineCall;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.number.Arithmetic;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;

/**
 * {@code min} and {@code max}. They order any values as {@code <} does, which takes a routine; a
 * few numbers are compared in place.
 */
final class ExtremeNode extends BuiltinNode {
  private static final int MAX_IN_PLACE = 4;
  private static final int GENERAL_PC = 1;

  private static final int INTEGERS = SUBCLASS_PATH;
  private static final int FLOATS = SUBCLASS_PATH << 1;
  private static final int INTEGER_FLOAT = SUBCLASS_PATH << 2;
  private static final int FLOAT_INTEGER = SUBCLASS_PATH << 3;
  private static final int GENERAL = SUBCLASS_PATH << 4;

  private static final Routine SEARCH =
      new Routine(
          "extreme",
          """
          function(greatest, count, best, ...)
            local rest = {...}
            for i = 1, count - 1 do
              local value = rest[i]
              if greatest and best < value or not greatest and value < best then best = value end
            end
            return best
          end
          """);

  private final boolean greatest;
  private final ValueProfile counts = new ValueProfile();

  private ExtremeNode(BuiltinFunction function, boolean greatest) {
    super(function);
    this.greatest = greatest;
  }

  static InstructionNode[] build(BuiltinFunction function, boolean greatest) {
    return new InstructionNode[] {
      new ExtremeNode(function, greatest), new RoutineCall(function, SEARCH, Control.RETURN)
    };
  }

  @Override
  @ExplodeLoop
  public int execute(long vm, long frame) {
    long best = any(vm, 0);
    long count = counts.of(Transfer.count(vm));
    if (count > MAX_IN_PLACE) {
      return search(vm, count);
    }
    for (int i = 1; i < MAX_IN_PLACE && i < count; i++) {
      long value = Transfer.get(vm, i);
      if (!Values.isNumber(best) || !Values.isNumber(value)) {
        return search(vm, count);
      }
      best = (greatest ? less(best, value) : less(value, best)) ? value : best;
    }
    return result(vm, best);
  }

  private int search(long vm, long count) {
    enter(GENERAL);
    ValueLists.shift(vm, 2);
    Transfer.set(vm, 0, Word.ofBoolean(greatest));
    Transfer.set(vm, 1, Word.ofInteger(vm, count));
    return GENERAL_PC;
  }

  private boolean less(long a, long b) {
    if (Word.isFloat(a) && Word.isFloat(b)) {
      enter(FLOATS);
      return Word.asFloat(a) < Word.asFloat(b);
    } else if (Word.isFloat(a)) {
      enter(FLOAT_INTEGER);
      return Arithmetic.less(Word.asFloat(a), Word.asInteger(b));
    } else if (Word.isFloat(b)) {
      enter(INTEGER_FLOAT);
      return Arithmetic.less(Word.asInteger(a), Word.asFloat(b));
    }
    enter(INTEGERS);
    return Word.asInteger(a) < Word.asInteger(b);
  }
}
