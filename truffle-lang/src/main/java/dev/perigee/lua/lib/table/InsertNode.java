package dev.perigee.lua.lib.table;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.nodes.CaseProfile;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;

/** {@code insert}. */
final class InsertNode extends ListNode {
  static final Routine INSERT =
      new Routine(
          "insert",
          """
          function(list, position, last, value)
            while last > position do
              list[last] = list[last - 1]
              last = last - 1
            end
            list[position] = value
          end
          """);

  private static final int AT_THE_END = OWN_PATH;
  private static final int AT_A_POSITION = OWN_PATH << 1;
  private static final int ROOM = OWN_PATH << 2;
  private static final int NO_ROOM = OWN_PATH << 3;
  private static final int SHIFT = OWN_PATH << 4;

  private final CaseProfile kinds = new CaseProfile();

  InsertNode(BuiltinFunction function, boolean measured) {
    super(function, measured);
  }

  @Override
  public boolean isRepeatable() {
    return !hasEntered(SHIFT);
  }

  @Override
  int run(long vm, long list, long length) {
    if (Transfer.count(vm) == 2) {
      enter(AT_THE_END);
      return insert(vm, list, length, length + 1, Transfer.get(vm, 1));
    } else if (Transfer.count(vm) != 3) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.error(context, "wrong number of arguments to 'insert'");
    }
    enter(AT_A_POSITION);
    long position = integer(vm, 1);
    require(Word.below(position - 1, length + 1), 1, "position out of bounds");
    return insert(vm, list, length, position, Transfer.get(vm, 2));
  }

  private int insert(long vm, long list, long length, long position, long value) {
    if (measured || !writesRaw(vm, list)) {
      return general(vm, list, position, length + 1, value);
    } else if (position == length + 1) {
      append(vm, list, length, value, kinds.of(ArrayPart.kind(list)));
    } else if (readsRaw(vm, list) && Ranges.inArray(list, position, length)) {
      enter(SHIFT);
      Ranges.move(vm, list, position, length - position + 1, list, position + 1);
      Tables.setInteger(vm, list, position, value);
    } else {
      return general(vm, list, position, length + 1, value);
    }
    ValueLists.set(vm);
    return Control.RETURN;
  }

  private void append(long vm, long list, long length, long value, int kind) {
    if (length == ArrayPart.length(list)
        && length < ArrayPart.capacity(list)
        && value != Word.NIL
        && ArrayPart.accepts(kind, value)) {
      enter(ROOM);
      ArrayPart.put(vm, list, kind, length + 1, value);
      ArrayPart.setLength(list, length + 1);
    } else {
      enter(NO_ROOM);
      Control.unlikely();
      Tables.setInteger(vm, list, length + 1, value);
    }
  }
}
