package dev.perigee.lua.bytecode;

import static dev.perigee.lua.bytecode.Verifier.isIndex;

/** The range of each operand of each instruction, for the {@link Verifier}. */
final class Operands {
  private final Prototype function;

  private Operands(Prototype function) {
    this.function = function;
  }

  static boolean areValid(Prototype function, int pc) {
    Operands operands = new Operands(function);
    Instruction instruction = function.code().get(pc);
    return operands.allowsD(instruction.op(), instruction.d())
        && operands.allows(instruction.op(), instruction.a(), instruction.b(), instruction.c());
  }

  private boolean allowsD(Opcode op, int d) {
    return switch (op) {
      case CALL, TAIL_CALL, RETURN, SET_LIST -> isFlag(d);
      default -> Effects.jumps(op) ? d > 0 && d < function.code().size() : d == 0;
    };
  }

  private boolean allows(Opcode op, int a, int b, int c) {
    return switch (op) {
      case ENTER, JUMP -> (a | b | c) == 0;
      case MOVE -> isRegister(a) && isValue(b) && c == 0;
      case LOAD_NIL -> b > 0 && areRegisters(a, b) && c == 0;
      case NEW_CELL -> isRegister(a) && b == 0 && isCaptured(c);
      case GET_CELL -> isRegister(a) && isRegister(b) && isCaptured(c);
      case SET_CELL -> isRegister(a) && isValue(b) && isCaptured(c);
      case GET_UPVALUE -> isRegister(a) && isUpvalue(b) && c == 0;
      case SET_UPVALUE -> isUpvalue(a) && isValue(b) && c == 0;
      case GET_UPVALUE_FIELD -> isRegister(a) && isUpvalue(b) && isName(c);
      case SET_UPVALUE_FIELD -> isUpvalue(a) && isName(b) && isValue(c);
      case GET_INDEX -> isRegister(a) && isRegister(b) && isValue(c);
      case SELF -> areRegisters(a, 2) && isRegister(b) && isValue(c);
      case NEW_TABLE -> isRegister(a) && isItemCount(b) && isIndex(c, function.fieldLists().size());
      case SET_LIST -> b >= 0 && areRegisters(a, b + 1L) && isItemCount(c);
      case SET_INDEX,
          ADD,
          SUBTRACT,
          MULTIPLY,
          MODULO,
          POWER,
          DIVIDE,
          FLOOR_DIVIDE,
          BIT_AND,
          BIT_OR,
          BIT_XOR,
          SHIFT_LEFT,
          SHIFT_RIGHT ->
          isRegister(a) && isValue(b) && isValue(c);
      case NEGATE, BIT_NOT, NOT, LENGTH -> isRegister(a) && isRegister(b) && c == 0;
      case CONCAT -> b >= 2 && areRegisters(a, b) && c == 0;
      case EQUAL, LESS, LESS_EQUAL -> isValue(a) && isValue(b) && isFlag(c);
      case TEST -> isRegister(a) && b == 0 && isFlag(c);
      case TEST_SET -> isRegister(a) && isRegister(b) && isFlag(c);
      case CALL -> b >= 0 && areRegisters(a, b + 1L) && areResults(a, c);
      case TAIL_CALL -> b >= 0 && areRegisters(a, b + 1L) && c == Instruction.OPEN;
      case RETURN -> areRegisters(a, b) && c == 0;
      case VARARG -> function.vararg() && b == 0 && areResults(a, c);
      case PACK, UNPACK, CLOSE -> isRegister(a) && (b | c) == 0;
      case FOR_PREPARE, FOR_LOOP -> areRegisters(a, 4) && (b | c) == 0;
      case ITERATE -> c > 0 && areRegisters(a, c + 4L) && b == 0;
      case MARK_CLOSE -> isRegister(a) && isText(b) && c == 0;
      case CLOSURE -> isRegister(a) && isIndex(b, function.children().size()) && c == 0;
    };
  }

  private static boolean isFlag(int operand) {
    return isIndex(operand, 2);
  }

  private boolean isRegister(int operand) {
    return areRegisters(operand, 1);
  }

  private boolean areRegisters(int first, long count) {
    return first >= 0 && count >= 0 && first + count <= function.registerCount();
  }

  private boolean areResults(int first, int count) {
    return areRegisters(first, count == Instruction.OPEN ? 0 : count);
  }

  private boolean isValue(int operand) {
    return isRegister(operand) || isIndex(~operand, function.constants().size());
  }

  private boolean isName(int operand) {
    return isText(~operand) && ConstantTables.isName(function.constants().get(~operand));
  }

  private boolean isText(int index) {
    return isIndex(index, function.constants().size())
        && function.constants().get(index) instanceof Constant.Text;
  }

  private boolean isCaptured(int operand) {
    return isIndex(operand, function.capturedCount());
  }

  private boolean isUpvalue(int operand) {
    return isIndex(operand, function.upvalues().size());
  }

  /** A constructor reserves room for its items, so it may claim no more than code can store. */
  private boolean isItemCount(int operand) {
    return operand >= 0 && operand <= (long) function.code().size() * function.registerCount();
  }
}
