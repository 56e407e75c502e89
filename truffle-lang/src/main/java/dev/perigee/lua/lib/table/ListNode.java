package dev.perigee.lua.lib.table;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.RoutineCall;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.Indexing;
import dev.perigee.lua.nodes.Border;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.Routine;
import org.jspecify.annotations.Nullable;

/**
 * A function that starts from the length of its first argument. With no metamethod in the way,
 * instruction 0 does all the work. The others serve the general case:
 *
 * <pre>
 * 1  applies # in a routine
 * 2  checks that length and brings the arguments back
 * 3  is as 0, with that length
 * 4  runs the function's general routine, to which 0 or 3 has handed checked arguments
 * 5  if there is one, finishes with the routine's results
 * </pre>
 */
abstract class ListNode extends TableNode {
  private static final int MEASURE_PC = 1;
  private static final int RESTORE_PC = 2;
  private static final int MEASURED_PC = 3;
  private static final int GENERAL_PC = 4;
  private static final int LAST_PC = 5;

  private static final int ARGUMENTS = LuaFunction.VARARGS_REGISTER;
  private static final int LENGTH = ARGUMENTS + 1;
  static final int REGISTER_COUNT = LENGTH + 1;

  /** Whether the length comes from a metamethod, and so says nothing of the array. */
  final boolean measured;

  @Child private MetamethodLookup lengthHandler;
  @Child private Border border = new Border();

  ListNode(BuiltinFunction function, boolean measured) {
    super(function);
    this.measured = measured;
    lengthHandler = new MetamethodLookup(function, Metamethod.LEN);
  }

  static InstructionNode[] layOut(
      ListNode first, ListNode measured, Routine general, @Nullable BuiltinNode last) {
    BuiltinFunction function = first.function;
    InstructionNode[] nodes = new InstructionNode[last == null ? LAST_PC : LAST_PC + 1];
    nodes[0] = first;
    nodes[MEASURE_PC] = new RoutineCall(function, Indexing.LENGTH, RESTORE_PC);
    nodes[RESTORE_PC] = new Restore(function);
    nodes[MEASURED_PC] = measured;
    nodes[GENERAL_PC] = new RoutineCall(function, general, last == null ? Control.RETURN : LAST_PC);
    if (last != null) {
      nodes[LAST_PC] = last;
    }
    return nodes;
  }

  /** Does the work, or ends in {@link #general}. Unless it is measured, the list is a table. */
  abstract int run(long vm, long list, long length);

  /** Raises unless the first argument can act as this function's list. */
  void checkList(long vm) {
    requireSupport(vm, 0, Metamethod.INDEX);
    requireSupport(vm, 0, Metamethod.NEWINDEX);
    requireSupport(vm, 0, Metamethod.LEN);
  }

  @Override
  public int execute(long vm, long frame) {
    long list = argument(vm, 0);
    if (measured) {
      return run(vm, list, Word.asInteger(Frame.get(frame, LENGTH)));
    } else if (Values.isTable(list) && lengthHandler.ofTable(vm, list) == Word.NIL) {
      return run(vm, list, border.of(vm, list));
    }
    enter(INDIRECT_LENGTH);
    checkList(vm);
    Frame.set(frame, ARGUMENTS, ValueLists.pack(vm, 0));
    ValueLists.set(vm, list);
    return MEASURE_PC;
  }

  /** Goes on to the general routine, with the list, two integers and one more value. */
  final int general(long vm, long list, long first, long second, long extra) {
    enter(GENERAL);
    ValueLists.set(vm, list, Word.ofInteger(vm, first), Word.ofInteger(vm, second));
    Transfer.set(vm, 3, extra);
    Transfer.setCount(vm, 4);
    return GENERAL_PC;
  }

  private static final class Restore extends BuiltinNode {
    Restore(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long length = Indexing.checkedLength(context, vm, argument(vm, 0));
      Frame.set(frame, LENGTH, Word.ofInteger(vm, length));
      long arguments = Frame.get(frame, ARGUMENTS);
      ValueLists.unpack(vm, arguments, ValueLists.size(arguments));
      return MEASURED_PC;
    }
  }
}
