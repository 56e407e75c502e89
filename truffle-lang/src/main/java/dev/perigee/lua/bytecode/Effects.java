package dev.perigee.lua.bytecode;

import java.util.BitSet;

/** What each instruction reads and writes, and where it may go next. */
final class Effects {
  private Effects() {}

  /** Whether the instruction may go to its operand {@code d}. */
  static boolean jumps(Opcode op) {
    return switch (op) {
      case JUMP, EQUAL, LESS, LESS_EQUAL, TEST, TEST_SET, FOR_PREPARE, FOR_LOOP, ITERATE -> true;
      default -> false;
    };
  }

  static boolean fallsThrough(Opcode op) {
    return op != Opcode.JUMP && op != Opcode.RETURN;
  }

  /** Adds the registers that {@code code[pc]} reads. */
  static void addReads(Prototype prototype, int pc, BitSet registers) {
    Instruction instruction = prototype.code().get(pc);
    int a = instruction.a();
    int b = instruction.b();
    switch (instruction.op()) {
      case ENTER, LOAD_NIL, GET_UPVALUE, GET_UPVALUE_FIELD, NEW_TABLE, JUMP, VARARG, PACK -> {}
      case CLOSURE -> addCells(prototype.children().get(b), registers);
      case NEW_CELL, TEST, UNPACK, MARK_CLOSE, CLOSE -> registers.set(a);
      case MOVE, GET_CELL, SET_UPVALUE, NEGATE, BIT_NOT, NOT, LENGTH, TEST_SET ->
          addOperand(b, registers);
      case SET_UPVALUE_FIELD -> addOperand(instruction.c(), registers);
      case SET_CELL, EQUAL, LESS, LESS_EQUAL -> {
        addOperand(a, registers);
        addOperand(b, registers);
      }
      case SET_INDEX -> {
        registers.set(a);
        addOperand(b, registers);
        addOperand(instruction.c(), registers);
      }
      case GET_INDEX,
          SELF,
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
          SHIFT_RIGHT -> {
        addOperand(b, registers);
        addOperand(instruction.c(), registers);
      }
      case SET_LIST, CALL, TAIL_CALL -> registers.set(a, a + b + 1);
      case CONCAT, RETURN -> registers.set(a, a + b);
      case FOR_PREPARE, FOR_LOOP, ITERATE -> registers.set(a, a + 3);
    }
  }

  /** Adds the registers that {@code code[pc]} writes when it jumps, or else falls through. */
  static void addWrites(Prototype prototype, int pc, boolean jumping, BitSet registers) {
    Instruction instruction = prototype.code().get(pc);
    int a = instruction.a();
    switch (instruction.op()) {
      case SET_CELL,
          SET_UPVALUE,
          SET_UPVALUE_FIELD,
          SET_INDEX,
          SET_LIST,
          JUMP,
          EQUAL,
          LESS,
          LESS_EQUAL,
          TEST,
          TAIL_CALL,
          RETURN,
          UNPACK,
          MARK_CLOSE,
          CLOSE -> {}
      case MOVE,
          NEW_CELL,
          GET_CELL,
          GET_UPVALUE,
          GET_UPVALUE_FIELD,
          GET_INDEX,
          NEW_TABLE,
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
          SHIFT_RIGHT,
          NEGATE,
          BIT_NOT,
          NOT,
          LENGTH,
          PACK,
          CLOSURE ->
          registers.set(a);
      case ENTER -> registers.set(0, prototype.parameterCount());
      case LOAD_NIL, CONCAT -> registers.set(a, a + instruction.b());
      case SELF -> registers.set(a, a + 2);
      case CALL, VARARG -> registers.set(a, a + Math.max(instruction.c(), 0));
      case TEST_SET -> {
        if (jumping) {
          registers.set(a);
        }
      }
      case FOR_PREPARE -> {
        if (!jumping) {
          registers.set(a, a + 4);
        }
      }
      case FOR_LOOP -> {
        if (jumping) {
          registers.set(a);
          registers.set(a + 3);
        }
      }
      case ITERATE -> {
        registers.set(a + 4, a + 4 + instruction.c());
        if (!jumping) {
          registers.set(a + 2);
        }
      }
    }
  }

  /** Adds the registers that {@code code[pc]} writes on any edge. */
  static void addWrites(Prototype prototype, int pc, BitSet registers) {
    addWrites(prototype, pc, false, registers);
    addWrites(prototype, pc, true, registers);
  }

  private static void addOperand(int operand, BitSet registers) {
    if (operand >= 0) {
      registers.set(operand);
    }
  }

  private static void addCells(Prototype child, BitSet registers) {
    for (Prototype.Upvalue upvalue : child.upvalues()) {
      addOperand(upvalue.register(), registers);
    }
  }
}
