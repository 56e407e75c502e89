package dev.perigee.lua.lib.table;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;

/**
 * {@code sort}: quicksort around the median of three, so that equal elements end up where Lua 5.4
 * leaves them, with heapsort for any range that has been split badly too often. Smaller halves go
 * first, which keeps the stack of waiting ranges short.
 */
final class SortNode extends ListNode {
  /** Returns whether the order was consistent enough to keep the scans within their range. */
  static final Routine SORT =
      new Routine(
          "sort",
          """
          function(list, high, splits, less)
            less = less or function(a, b) return a < b end

            local function heapsort(list, less, low, high)
              local root = (low + high + 1) // 2
              while high > low do
                if root > low then
                  root = root - 1
                else
                  list[low], list[high] = list[high], list[low]
                  high = high - 1
                end
                local parent = root
                while true do
                  local child = 2 * parent - low + 1
                  if child < high and less(list[child], list[child + 1]) then child = child + 1 end
                  if child > high or not less(list[parent], list[child]) then break end
                  list[parent], list[child] = list[child], list[parent]
                  parent = child
                end
              end
            end

            local low, waiting, top = 1, {}, 0
            while true do
              local size, middle = high - low + 1, (low + high) >> 1
              if size > 1 and less(list[high], list[low]) then
                list[low], list[high] = list[high], list[low]
              end
              if size > 2 then
                local value = list[middle]
                if less(value, list[low]) then
                  list[middle], list[low] = list[low], value
                elseif less(list[high], value) then
                  list[middle], list[high] = list[high], value
                end
              end
              if size > 3 and splits > 0 then
                local pivot, left, right = list[middle], low, high - 1
                list[middle], list[right] = list[right], pivot
                while true do
                  left = left + 1
                  local large = list[left]
                  while less(large, pivot) do
                    if left == high - 1 then return false end
                    left = left + 1
                    large = list[left]
                  end
                  right = right - 1
                  local small = list[right]
                  while less(pivot, small) do
                    if right < left then return false end
                    right = right - 1
                    small = list[right]
                  end
                  if right < left then
                    list[high - 1], list[left] = large, pivot
                    break
                  end
                  list[left], list[right] = small, large
                end
                splits = splits - 1
                if left - low < high - left then
                  waiting[top + 1], high = left + 1, left - 1
                  waiting[top + 2] = low + size - 1
                else
                  waiting[top + 1], low = low, left + 1
                  waiting[top + 2] = left - 1
                end
                waiting[top + 3] = splits
                top = top + 3
              else
                if size > 3 then heapsort(list, less, low, high) end
                if top == 0 then return true end
                top = top - 3
                low, high, splits = waiting[top + 1], waiting[top + 2], waiting[top + 3]
              end
            end
          end
          """);

  /** How often a range may be split, for each bit of the length; random input needs about two. */
  private static final int SPLITS_PER_BIT = 3;

  SortNode(BuiltinFunction function, boolean measured) {
    super(function, measured);
  }

  @Override
  int run(long vm, long list, long length) {
    if (length <= 1) {
      ValueLists.set(vm);
      return Control.RETURN;
    }
    require(length < Integer.MAX_VALUE, 0, "array too big");
    if (has(vm, 1) && !Values.isFunction(argument(vm, 1))) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.wrongType(context, 1, "function", argument(vm, 1));
    }
    long splits = SPLITS_PER_BIT * (long) (Long.SIZE - Long.numberOfLeadingZeros(length));
    return general(vm, list, length, splits, argument(vm, 1));
  }

  /** Takes the routine's result. */
  static final class Verdict extends BuiltinNode {
    Verdict(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      if (argument(vm, 0) != Word.TRUE) {
        CompilerDirectives.transferToInterpreter();
        throw Checks.error(context, "invalid order function for sorting");
      }
      ValueLists.set(vm);
      return Control.RETURN;
    }
  }
}
