package dev.perigee.lua.lib.table;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.nodes.CaseProfile;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;

/** {@code unpack}. A count that never changes keeps the values out of memory. */
final class UnpackNode extends ListNode {
  /** Gives the arguments for a second run, over a plain table. */
  static final Routine GATHER =
      new Routine(
          "unpack",
          """
          function(list, first, last)
            local plain = {}
            for i = first, last do plain[i - first + 1] = list[i] end
            return plain, 1, last - first + 1
          end
          """);

  private static final int EMPTY = OWN_PATH;
  private static final int INSIDE = OWN_PATH << 1;
  private static final int OUTSIDE = OWN_PATH << 2;

  private final ValueProfile counts = new ValueProfile();
  private final CaseProfile kinds = new CaseProfile();

  UnpackNode(BuiltinFunction function, boolean measured) {
    super(function, measured);
  }

  /** Any value will do, until it is measured or indexed. */
  @Override
  void checkList(long vm) {
    integer(vm, 1, 1);
  }

  @Override
  public int execute(long vm, long frame) {
    return has(vm, 2) ? run(vm, argument(vm, 0), 0) : super.execute(vm, frame);
  }

  @Override
  int run(long vm, long list, long length) {
    long first = integer(vm, 1, 1);
    long last = integer(vm, 2, length);
    if (first > last) {
      enter(EMPTY);
      ValueLists.set(vm);
      return Control.RETURN;
    } else if (!Word.below(last - first, ValueLists.MAX_COUNT - 1)) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.error(context, "too many results to unpack");
    } else if (!readsRaw(vm, list)) {
      return general(vm, list, first, last, Word.NIL);
    }
    long count = counts.of(last - first + 1);
    if (Ranges.inArray(list, first, last)) {
      enter(INSIDE);
      return fromArray(vm, list, first, count, kinds.of(ArrayPart.kind(list)));
    }
    enter(OUTSIDE);
    return fromAnywhere(vm, list, first, count);
  }

  @ExplodeLoop
  private static int fromArray(long vm, long list, long first, long count, int kind) {
    if (!ValueLists.isUnrolled(count)) {
      return fromAnywhere(vm, list, first, count);
    }
    for (long i = 0; i < count; i++) {
      Transfer.set(vm, i, ArrayPart.get(vm, list, kind, first + i));
    }
    Transfer.setCount(vm, count);
    return Control.RETURN;
  }

  private static int fromAnywhere(long vm, long list, long first, long count) {
    copy(vm, list, first, count);
    Transfer.setCount(vm, count);
    return Control.RETURN;
  }

  @Helper
  private static void copy(long vm, long list, long first, long count) {
    for (long i = 0; i < count; i++) {
      Transfer.set(vm, i, Ranges.element(vm, list, first + i));
    }
  }
}
