package dev.perigee.lua.nodes;

import dev.perigee.jit.ir.Reason;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.runtime.CapturedVariable;
import java.util.Map;

/** Says why a guard failed, in the words of a Lua programmer. */
final class Causes {
  private static final String ERROR =
      "an error, or another rare case that is left to the interpreter";

  /** By the class that made the guard, where that says more than the instruction does. */
  private static final Map<Class<?>, String> BY_CLASS =
      Map.ofEntries(
          Map.entry(BranchNode.class, "a branch taken for the first time"),
          Map.entry(FieldCache.class, "a table of a new shape (other keys, or another order)"),
          Map.entry(FieldWriter.class, "a store to a table of a new shape, or to a nil field"),
          Map.entry(KeyedReader.class, "a new kind of key or of array, or an index out of range"),
          Map.entry(KeyedWriter.class, "a store with a new kind of key or value, or past the end"),
          Map.entry(Border.class, "the length of a table with holes or with scattered indices"),
          Map.entry(CallSite.class, "a call of a function not called from here before"),
          Map.entry(MetamethodCall.class, "a metamethod used for the first time"),
          Map.entry(MetamethodLookup.class, "a value with a new kind of metatable"),
          Map.entry(Receiver.class, "a new number of arguments or results"),
          Map.entry(CapturedVariable.class, "a change to an upvalue that had been constant"));

  private Causes() {}

  static String of(Opcode op, Reason reason) {
    if (reason.action() == Reason.Action.KEEP) {
      return ERROR;
    }
    boolean loops = op == Opcode.FOR_LOOP || op == Opcode.ITERATE;
    if (loops && reason.isFrom(BranchNode.class)) {
      return "a loop that ended, or went round, for the first time";
    }
    for (Map.Entry<Class<?>, String> entry : BY_CLASS.entrySet()) {
      if (reason.isFrom(entry.getKey())) {
        return entry.getValue();
      }
    }
    return ofInstruction(op);
  }

  private static String ofInstruction(Opcode op) {
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY, MODULO, POWER, DIVIDE, FLOOR_DIVIDE, NEGATE ->
          "arithmetic on a new type, such as a float where there had been integers";
      case BIT_AND, BIT_OR, BIT_XOR, SHIFT_LEFT, SHIFT_RIGHT, BIT_NOT ->
          "a bitwise operation on a new type";
      case EQUAL, LESS, LESS_EQUAL -> "a comparison of new types";
      case TEST, TEST_SET, NOT -> "a condition with a new outcome";
      case LENGTH -> "the length of a new kind of value";
      case CONCAT -> "a concatenation of new types";
      case GET_INDEX, GET_UPVALUE_FIELD, SELF ->
          "a key newly present or missing, or a new kind of value indexed";
      case SET_INDEX, SET_UPVALUE_FIELD -> "a new kind of store, such as one that adds a key";
      case NEW_TABLE, SET_LIST -> "a constructor whose tables have changed in size or contents";
      case ENTER, VARARG -> "a new number of arguments";
      case CALL, TAIL_CALL, RETURN -> "a new callee, or a new number of results";
      case FOR_PREPARE, FOR_LOOP -> "a 'for' loop with a new step or a new type of bounds";
      case ITERATE -> "a 'for' loop over a new kind of table or iterator";
      case NEW_CELL, GET_CELL, SET_CELL, GET_UPVALUE, SET_UPVALUE, CLOSURE ->
          "a change to an upvalue that had been constant";
      case MARK_CLOSE, CLOSE -> "a new kind of to-be-closed value";
      default -> "a case not met here before";
    };
  }
}
