package dev.perigee.lua.bytecode;

import dev.perigee.lua.number.Numerals;
import org.jspecify.annotations.Nullable;

/**
 * Lists bytecode for people. {@code r1} is a register, {@code u1} an upvalue, {@code c1} a captured
 * variable and {@code f1} a child function; {@code ...} is the open values.
 */
public final class Disassembler {
  private static final int LINE_COLUMN = 6;
  private static final int OPCODE_COLUMN = 13;
  private static final int OPERAND_COLUMN = 31;

  private final Prototype prototype;

  private Disassembler(Prototype prototype) {
    this.prototype = prototype;
  }

  /** The listing of {@code prototype} and of the functions nested in it. */
  public static String list(Prototype prototype) {
    StringBuilder out = new StringBuilder();
    new Disassembler(prototype).appendFunction(out);
    return out.toString();
  }

  /** The instruction at {@code pc}, with its position and line. */
  public static String instruction(Prototype prototype, int pc) {
    Instruction instruction = prototype.code().get(pc);
    StringBuilder out = new StringBuilder("  ").append(pc);
    pad(out, LINE_COLUMN).append('[');
    out.append(prototype.lines().length == 0 ? "-" : prototype.lines()[pc]).append(']');
    pad(out, OPCODE_COLUMN).append(instruction.op());
    pad(out, OPERAND_COLUMN).append(new Disassembler(prototype).operands(instruction));
    if (Effects.jumps(instruction.op())) {
      out.append(instruction.op() == Opcode.JUMP ? "-> " : " -> ").append(instruction.d());
    }
    return out.toString().stripTrailing();
  }

  private static StringBuilder pad(StringBuilder out, int column) {
    return out.repeat(' ', Math.max(column - out.length(), 1));
  }

  private void appendFunction(StringBuilder out) {
    out.append("function ").append(ChunkName.shorten(prototype.source()));
    out.append(':').append(prototype.firstLine()).append('-').append(prototype.lastLine());
    out.append(" parameters=").append(prototype.parameterCount());
    out.append(prototype.vararg() ? "+" : "");
    out.append(" registers=").append(prototype.registerCount()).append('\n');
    for (int pc = 0; pc < prototype.code().size(); pc++) {
      out.append(instruction(prototype, pc)).append('\n');
    }
    for (Prototype.Local local : prototype.locals()) {
      out.append("  local ").append(shown(local.name())).append(" r").append(local.register());
      out.append(" [").append(local.startPc()).append(", ").append(local.endPc()).append(')');
      if (local.captured() >= 0) {
        out.append(" c").append(local.captured()).append(" from ").append(local.cellPc());
      }
      out.append('\n');
    }
    for (Prototype.Upvalue upvalue : prototype.upvalues()) {
      out.append("  upvalue ").append(shown(upvalue.name())).append(" = ");
      out.append(upvalue.register() < 0 ? "u" : "r" + upvalue.register() + " c");
      out.append(upvalue.index()).append('\n');
    }
    for (Prototype child : prototype.children()) {
      new Disassembler(child).appendFunction(out.append('\n'));
    }
  }

  private static String shown(@Nullable String name) {
    return name == null ? "?" : name;
  }

  private String operands(Instruction instruction) {
    int a = instruction.a();
    int b = instruction.b();
    int c = instruction.c();
    boolean open = instruction.d() == 1;
    return switch (instruction.op()) {
      case ENTER, JUMP -> "";
      case PACK, UNPACK, FOR_PREPARE, FOR_LOOP, CLOSE -> value(a);
      case MOVE, NEGATE, BIT_NOT, NOT, LENGTH -> value(a) + " " + value(b);
      case LOAD_NIL, CONCAT -> values(a, b, false);
      case NEW_CELL -> value(a) + " c" + c;
      case GET_CELL, SET_CELL -> value(a) + " " + value(b) + " c" + c;
      case GET_UPVALUE -> value(a) + " u" + b;
      case SET_UPVALUE -> "u" + a + " " + value(b);
      case GET_UPVALUE_FIELD -> value(a) + " u" + b + " " + value(c);
      case SET_UPVALUE_FIELD -> "u" + a + " " + value(b) + " " + value(c);
      case GET_INDEX,
          SET_INDEX,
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
          SHIFT_RIGHT ->
          value(a) + " " + value(b) + " " + value(c);
      case NEW_TABLE -> value(a) + " items=" + b + fields(prototype.fieldLists().get(c));
      case SET_LIST -> value(a) + " after " + c + " " + values(a + 1, b, open);
      case EQUAL, LESS, LESS_EQUAL, TEST_SET -> value(a) + " " + value(b) + " is " + (c == 1);
      case TEST -> value(a) + " is " + (c == 1);
      case CALL, TAIL_CALL -> value(a) + " " + values(a + 1, b, open) + " to " + results(a, c);
      case RETURN -> values(a, b, open);
      case VARARG -> results(a, c);
      case ITERATE -> value(a) + " to " + results(a + 4, c);
      case MARK_CLOSE -> value(a) + " " + value(~b);
      case CLOSURE -> value(a) + " f" + b;
    };
  }

  private String fields(int[] keys) {
    StringBuilder out = new StringBuilder();
    for (int key : keys) {
      out.append(' ').append(value(~key));
    }
    return out.toString();
  }

  private static String results(int first, int count) {
    return values(first, Math.max(count, 0), count == Instruction.OPEN);
  }

  private static String values(int first, int count, boolean open) {
    String registers =
        count == 0 ? "" : "r" + first + (count > 1 ? "-r" + (first + count - 1) : "");
    return "(" + registers + (open && count > 0 ? " " : "") + (open ? "..." : "") + ")";
  }

  private String value(int operand) {
    if (operand >= 0) {
      return "r" + operand;
    }
    return switch (prototype.constants().get(~operand)) {
      case Constant.Nil() -> "nil";
      case Constant.Bool(boolean value) -> Boolean.toString(value);
      case Constant.Int(long value) -> Long.toString(value);
      case Constant.Real(double value) -> Numerals.toString(value);
      case Constant.Text(String bytes) -> quoted(bytes);
    };
  }

  private static String quoted(String bytes) {
    StringBuilder out = new StringBuilder("\"");
    for (char c : bytes.toCharArray()) {
      if (c < ' ' || c > '~') {
        out.append("\\x")
            .append(Character.forDigit(c >> 4, 16))
            .append(Character.forDigit(c & 15, 16));
      } else {
        out.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return out.append('"').toString();
  }
}
