package dev.perigee.lua.lib.table;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Pairs;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.BaseFunction;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;

/** {@code concat}, which measures the result and then writes it in place. */
final class ConcatNode extends ListNode {
  /** Gives the arguments for a second run, over a plain table, which ends at any bad element. */
  static final Routine GATHER =
      new Routine(
          "concat",
          """
          function(list, first, last, separator, type)
            local plain = {}
            for i = first, last do
              local value = list[i]
              plain[i] = value
              local kind = type(value)
              if kind ~= "string" and kind ~= "number" then break end
            end
            return plain, separator, first, last
          end
          """);

  private static final int INCOMPLETE = OWN_PATH;

  private final HeapConstant type;

  ConcatNode(BuiltinFunction function, boolean measured) {
    super(function, measured);
    type = context.closure(BaseFunction.TYPE);
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  void checkList(long vm) {
    requireSupport(vm, 0, Metamethod.INDEX);
    requireSupport(vm, 0, Metamethod.LEN);
  }

  @Override
  int run(long vm, long list, long length) {
    long separator = has(vm, 1) ? string(vm, 1) : Strings.empty(vm);
    long first = integer(vm, 2, 1);
    long last = integer(vm, 3, length);
    if (first > last) {
      return result(vm, Strings.empty(vm));
    }
    long joined = Values.isTable(list) ? join(vm, list, separator, first, last) : Word.NIL;
    if (joined != Word.NIL) {
      return result(vm, joined);
    }
    enter(INCOMPLETE);
    if (readsRaw(vm, list)) {
      CompilerDirectives.transferToInterpreter();
      throw invalidElement(vm, list, first);
    }
    int next = general(vm, list, first, last, separator);
    Transfer.set(vm, 4, type.get(vm));
    Transfer.setCount(vm, 5);
    return next;
  }

  private LuaError invalidElement(long vm, long list, long first) {
    long index = first;
    while (Concatenation.accepts(Tables.getInteger(vm, list, index))) {
      index++;
    }
    String kind = LuaType.of(Tables.getInteger(vm, list, index)).text();
    return Checks.error(
        context, "invalid value (" + kind + ") at index " + index + " in table for 'concat'");
  }

  /** Nil if a raw element is neither a string nor a number. The range is not empty. */
  @Helper
  @Pure
  @ReturnsWord
  private static long join(long vm, long list, long separator, long first, long last) {
    // Floats are formatted once. Their list has the latest first, so the writing goes backward.
    long floats = Word.NIL;
    long gap = Strings.length(separator);
    long size = -gap;
    long index = first - 1;
    do {
      long value = Ranges.element(vm, list, ++index);
      if (Word.isFloat(value)) {
        value = Concatenation.ofNumber(vm, value);
        floats = Pairs.of(vm, value, floats);
      } else if (!Concatenation.accepts(value)) {
        return Word.NIL;
      }
      size += gap + Concatenation.lengthOf(value);
    } while (index != last);
    long joined = Strings.allocate(vm, size);
    for (long end = size; ; index--) {
      long value = Ranges.element(vm, list, index);
      if (Word.isFloat(value)) {
        value = Pairs.first(floats);
        floats = Pairs.rest(floats);
      }
      end -= Concatenation.lengthOf(value);
      Concatenation.write(value, joined, end);
      if (index == first) {
        return Strings.finish(vm, joined);
      } else if (gap == 1) {
        Strings.setByte(joined, --end, Strings.byteAt(separator, 0));
      } else if (gap > 0) {
        end -= gap;
        Strings.copy(separator, 0, joined, end, gap);
      }
    }
  }
}
