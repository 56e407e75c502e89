package dev.perigee.lua.bytecode;

import java.util.HashSet;
import java.util.Set;

/**
 * Decides whether prototypes from outside keep the rules that the nodes, the compiler, the
 * collector and the debug library rely on without checking. {@link Operands} looks at single
 * instructions and {@link RegisterContents} at the paths between them; the rest is here. Each step
 * takes those before it for granted.
 */
final class Verifier {
  /** Above the parser's limit and the temporaries that it may add to that. */
  private static final int MAX_REGISTERS = 512;

  private static final int MAX_UPVALUES = 255;

  /** A rule is broken; the message names what is at fault. */
  static final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Violation(String subject) {
      super("invalid " + subject, null, false, false);
    }
  }

  private Verifier() {}

  /** Leaves out where the outermost function finds its upvalues, since the loader makes them. */
  static void verify(Prototype function) {
    checkSizes(function);
    checkConstants(function);
    checkLocals(function);
    for (Prototype child : function.children()) {
      checkCaptures(function, child);
      verify(child);
    }
    for (int pc = 0; pc < function.code().size(); pc++) {
      require(Operands.areValid(function, pc), "operand");
    }
    checkSequence(function);
    RegisterContents.check(function);
  }

  static void require(boolean condition, String subject) {
    if (!condition) {
      throw new Violation(subject);
    }
  }

  static boolean isIndex(int index, int size) {
    return index >= 0 && index < size;
  }

  private static void checkSizes(Prototype function) {
    int lineCount = function.lines().length;
    int localCount = function.locals().size();
    require(
        isIndex(function.registerCount(), MAX_REGISTERS + 1)
            && isIndex(
                function.parameterCount(), Math.min(function.registerCount(), localCount) + 1)
            && isIndex(function.capturedCount(), Math.min(localCount, Short.MAX_VALUE) + 1)
            && function.upvalues().size() <= MAX_UPVALUES
            && !function.code().isEmpty()
            && (lineCount == 0 || lineCount == function.code().size()),
        "size");
  }

  private static void checkConstants(Prototype function) {
    for (Constant constant : function.constants()) {
      // The parser folds nothing to NaN, whose payload could pass for a reference.
      require(!(constant instanceof Constant.Real(double x) && Double.isNaN(x)), "constant");
    }
    for (int[] fields : function.fieldLists()) {
      Set<String> names = new HashSet<>();
      for (int field : fields) {
        require(
            isIndex(field, function.constants().size())
                && function.constants().get(field) instanceof Constant.Text name
                && ConstantTables.isName(name)
                && names.add(name.bytes()),
            "field list");
      }
    }
  }

  private static void checkLocals(Prototype function) {
    for (Prototype.Local local : function.locals()) {
      require(
          isIndex(local.register(), function.registerCount())
              && isIndex(local.endPc(), function.code().size() + 1)
              && isIndex(local.startPc(), local.endPc() + 1)
              && (local.captured() == -1
                  || isIndex(local.captured(), function.capturedCount()) && local.cellPc() >= 0),
          "scope");
    }
    for (int count : ControlFlow.countLocals(function)) {
      require(count <= function.registerCount(), "scope");
    }
  }

  private static void checkCaptures(Prototype function, Prototype child) {
    for (Prototype.Upvalue upvalue : child.upvalues()) {
      require(
          upvalue.register() == -1
              ? isIndex(upvalue.index(), function.upvalues().size())
              : isIndex(upvalue.register(), function.registerCount())
                  && isIndex(upvalue.index(), function.capturedCount()),
          "upvalue");
    }
  }

  private static void checkSequence(Prototype function) {
    Instruction previous = function.code().getFirst();
    require(previous.op() == Opcode.ENTER, "entry");
    for (Instruction instruction : function.code().subList(1, function.code().size())) {
      require(instruction.op() != Opcode.ENTER, "entry");
      require(opensValues(previous) == takesOpenValues(instruction), "open values");
      require(
          previous.op() != Opcode.TAIL_CALL
              || instruction.op() == Opcode.RETURN && instruction.b() == 0,
          "tail call");
      if (Effects.jumps(instruction.op())) {
        require(!takesOpenValues(function.code().get(instruction.d())), "open values");
      }
      previous = instruction;
    }
    require(!Effects.fallsThrough(previous.op()), "end of code");
  }

  private static boolean opensValues(Instruction instruction) {
    return switch (instruction.op()) {
      case CALL, VARARG -> instruction.c() == Instruction.OPEN;
      case TAIL_CALL, UNPACK -> true;
      default -> false;
    };
  }

  private static boolean takesOpenValues(Instruction instruction) {
    return switch (instruction.op()) {
      case CALL, TAIL_CALL, RETURN, SET_LIST -> instruction.d() == 1;
      case PACK -> true;
      default -> false;
    };
  }
}
