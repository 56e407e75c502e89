package dev.perigee.lua.lib.table;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.RoutineCall;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;

/** {@code move}. */
final class MoveNode extends TableNode {
  private static final Routine MOVE =
      new Routine(
          "move",
          """
          function(source, first, last, to, target)
            local distance = to - first
            if to > first and to <= last and source == target then
              for i = last, first, -1 do target[i + distance] = source[i] end
            else
              for i = first, last do target[i + distance] = source[i] end
            end
            return target
          end
          """);

  private static final int GENERAL_PC = 1;
  private static final int TARGET = 4;
  private static final int RAW = OWN_PATH;

  private MoveNode(BuiltinFunction function) {
    super(function);
  }

  static InstructionNode[] build(BuiltinFunction function) {
    return new InstructionNode[] {
      new MoveNode(function), new RoutineCall(function, MOVE, Control.RETURN)
    };
  }

  @Override
  public int execute(long vm, long frame) {
    long first = integer(vm, 1);
    long last = integer(vm, 2);
    long to = integer(vm, 3);
    requireSupport(vm, 0, Metamethod.INDEX);
    return has(vm, TARGET) ? move(vm, first, last, to, TARGET) : move(vm, first, last, to, 0);
  }

  private int move(long vm, long first, long last, long to, int targetArgument) {
    requireSupport(vm, targetArgument, Metamethod.NEWINDEX);
    long source = argument(vm, 0);
    long target = argument(vm, targetArgument);
    if (last < first) {
      return result(vm, target);
    }
    long count = last - first + 1;
    require(count > 0, 2, "too many elements to move");
    require(to <= Long.MAX_VALUE - (count - 1), 3, "destination wrap around");
    if (to > 0
        && readsRaw(vm, source)
        && writesRaw(vm, target)
        && Ranges.inArray(source, first, last)) {
      enter(RAW);
      Ranges.move(vm, source, first, count, target, to);
      return result(vm, target);
    }
    enter(GENERAL);
    ValueLists.set(vm, source, Word.ofInteger(vm, first), Word.ofInteger(vm, last));
    Transfer.set(vm, 3, Word.ofInteger(vm, to));
    Transfer.set(vm, TARGET, target);
    Transfer.setCount(vm, TARGET + 1);
    return GENERAL_PC;
  }
}
