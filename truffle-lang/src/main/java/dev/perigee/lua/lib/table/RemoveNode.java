package dev.perigee.lua.lib.table;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.nodes.CaseProfile;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;

/** {@code remove}. */
final class RemoveNode extends ListNode {
  static final Routine REMOVE =
      new Routine(
          "remove",
          """
          function(list, position, last)
            local removed = list[position]
            while position < last do
              list[position] = list[position + 1]
              position = position + 1
            end
            list[position] = nil
            return removed
          end
          """);

  private static final int POP = OWN_PATH;
  private static final int NOT_POP = OWN_PATH << 1;

  private final CaseProfile kinds = new CaseProfile();

  RemoveNode(BuiltinFunction function, boolean measured) {
    super(function, measured);
  }

  @Override
  int run(long vm, long list, long length) {
    long position = integer(vm, 1, length);
    require(position == length || !Word.below(length, position - 1), 1, "position out of bounds");
    if (measured) {
      return general(vm, list, position, length, Word.NIL);
    } else if (position == length && length > 0 && length == ArrayPart.length(list)) {
      enter(POP);
      return pop(vm, list, length, kinds.of(ArrayPart.kind(list)));
    }
    enter(NOT_POP);
    if (!readsRaw(vm, list) || !writesRaw(vm, list) || length > ArrayPart.length(list)) {
      return general(vm, list, position, length, Word.NIL);
    }
    long removed = Tables.getInteger(vm, list, position);
    if (position < length) {
      Ranges.move(vm, list, position + 1, length - position, list, position);
    }
    Tables.setInteger(vm, list, Math.max(position, length), Word.NIL);
    return result(vm, removed);
  }

  /** The element at a border is there, so no metamethod applies. */
  private static int pop(long vm, long list, long length, int kind) {
    long removed = ArrayPart.get(vm, list, kind, length);
    if (kind == ArrayPart.VALUES) {
      ArrayPart.put(vm, list, kind, length, Word.NIL);
    }
    ArrayPart.setLength(list, length - 1);
    return result(vm, removed);
  }
}
