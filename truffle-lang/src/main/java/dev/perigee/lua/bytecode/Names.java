package dev.perigee.lua.bytecode;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Recovers how the source referred to a value, for error messages and {@code debug.getinfo}. A
 * register that holds no local is named after the instruction that filled it.
 */
public final class Names {
  /**
   * A description such as {@code global 'print'}.
   *
   * @param kind "local", "upvalue", "global", "field", "method", "constant", "metamethod" or "for
   *     iterator"
   */
  public record Name(String kind, String name) {}

  private static final String UNKNOWN = "?";
  private static final String CONSTANT = "constant";
  private static final int NONE = -1;

  /** PUC Lua reports the keys up to this one as "integer index". */
  private static final int LARGEST_NAMED_INDEX = 255;

  private Names() {}

  /** The name of what {@code register} holds just before the instruction at {@code pc}. */
  public static @Nullable Name ofRegister(Prototype prototype, int pc, int register) {
    return trace(prototype, pc, register, true);
  }

  /** As {@link #ofRegister}, for an operand that may be a constant. */
  public static @Nullable Name ofOperand(Prototype prototype, int pc, int operand) {
    return trace(prototype, pc, operand, true);
  }

  /** The name of upvalue {@code index}, for the instructions that index one in place. */
  public static Name ofUpvalue(Prototype prototype, int index) {
    String name = prototype.upvalues().get(index).name();
    return new Name("upvalue", name == null ? UNKNOWN : name);
  }

  /** The name of the function or metamethod that the instruction at {@code pc} calls. */
  public static @Nullable Name ofCallee(Prototype prototype, int pc) {
    Instruction instruction = prototype.code().get(pc);
    Opcode op = instruction.op();
    if (op == Opcode.CALL || op == Opcode.TAIL_CALL) {
      return ofRegister(prototype, pc, instruction.a());
    }
    if (op == Opcode.ITERATE) {
      return new Name("for iterator", "for iterator");
    }
    String event = eventOf(op);
    return event == null ? null : new Name("metamethod", event);
  }

  private static @Nullable String eventOf(Opcode op) {
    return switch (op) {
      case GET_UPVALUE_FIELD, GET_INDEX, SELF -> "index";
      case SET_UPVALUE_FIELD, SET_INDEX -> "newindex";
      case ADD -> "add";
      case SUBTRACT -> "sub";
      case MULTIPLY -> "mul";
      case MODULO -> "mod";
      case POWER -> "pow";
      case DIVIDE -> "div";
      case FLOOR_DIVIDE -> "idiv";
      case BIT_AND -> "band";
      case BIT_OR -> "bor";
      case BIT_XOR -> "bxor";
      case SHIFT_LEFT -> "shl";
      case SHIFT_RIGHT -> "shr";
      case NEGATE -> "unm";
      case BIT_NOT -> "bnot";
      case LENGTH -> "len";
      case CONCAT -> "concat";
      case EQUAL -> "eq";
      case LESS -> "lt";
      case LESS_EQUAL -> "le";
      case CLOSE -> "close";
      default -> null;
    };
  }

  /** Tables and keys are traced without {@code fields}, which bounds the recursion. */
  private static @Nullable Name trace(Prototype prototype, int pc, int operand, boolean fields) {
    if (operand < 0) {
      return prototype.constants().get(~operand) instanceof Constant.Text text
          ? new Name(CONSTANT, text.bytes())
          : null;
    }
    Name local = ofLocal(prototype, pc, operand);
    int writer = local == null ? findWriter(prototype, pc, operand) : NONE;
    if (writer == NONE) {
      return local;
    }
    Instruction instruction = prototype.code().get(writer);
    int source = instruction.b();
    return switch (instruction.op()) {
      case MOVE -> source < operand ? trace(prototype, writer, source, fields) : null;
      case GET_CELL -> ofLocal(prototype, writer, source);
      case GET_UPVALUE -> ofUpvalue(prototype, source);
      case GET_UPVALUE_FIELD, GET_INDEX, SELF -> fields ? ofField(prototype, writer) : null;
      default -> null;
    };
  }

  private static Name ofField(Prototype prototype, int pc) {
    Instruction instruction = prototype.code().get(pc);
    int keyOperand = instruction.c();
    if (keyOperand < 0
        && prototype.constants().get(~keyOperand) instanceof Constant.Int index
        && Long.compareUnsigned(index.value(), LARGEST_NAMED_INDEX) <= 0) {
      return new Name("field", "integer index");
    }
    Name key = trace(prototype, pc, keyOperand, false);
    String name = key != null && key.kind().equals(CONSTANT) ? key.name() : UNKNOWN;
    if (instruction.op() == Opcode.SELF) {
      return new Name("method", name);
    }
    Name table =
        instruction.op() == Opcode.GET_UPVALUE_FIELD
            ? ofUpvalue(prototype, instruction.b())
            : trace(prototype, pc, instruction.b(), false);
    boolean global = table != null && !table.kind().equals(CONSTANT) && table.name().equals("_ENV");
    return new Name(global ? "global" : "field", name);
  }

  private static @Nullable Name ofLocal(Prototype prototype, int pc, int register) {
    for (Prototype.Local local : prototype.locals()) {
      if (local.register() == register && local.startPc() <= pc && pc < local.endPc()) {
        String name = local.name();
        return name == null ? null : new Name("local", name);
      }
    }
    return null;
  }

  /** The last instruction before {@code pc} to write the register, unless a jump can skip it. */
  private static int findWriter(Prototype prototype, int pc, int register) {
    BitSet written = new BitSet();
    int writer = pc;
    while (writer > 0 && !written.get(register)) {
      Effects.addWrites(prototype, --writer, written);
    }
    if (!written.get(register)) {
      return NONE;
    }
    for (int earlier = 0; earlier < writer; earlier++) {
      Instruction instruction = prototype.code().get(earlier);
      if (Effects.jumps(instruction.op()) && instruction.d() > writer && instruction.d() <= pc) {
        return NONE;
      }
    }
    return writer;
  }
}
