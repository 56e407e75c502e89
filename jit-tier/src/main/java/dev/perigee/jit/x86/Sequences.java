package dev.perigee.jit.x86;

import static dev.perigee.jit.x86.Operand.context;
import static dev.perigee.jit.x86.Operand.memory;
import static dev.perigee.jit.x86.Operand.pooled;
import static dev.perigee.jit.x86.Operand.register;
import static dev.perigee.jit.x86.Registers.RAX;
import static dev.perigee.jit.x86.Registers.RCX;
import static dev.perigee.jit.x86.Registers.RDX;
import static dev.perigee.jit.x86.Registers.SCRATCH;
import static dev.perigee.jit.x86.Registers.VM;

import com.github.icedland.iced.x86.Code;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.x86.CodeBuffer.Label;
import java.util.ArrayList;
import java.util.List;

/** The operations that take several instructions. Their rare cases go after all the blocks. */
final class Sequences {
  /**
   * The part of an instruction that is out of line.
   *
   * @param failure where an integer check goes for any other word
   */
  private record SlowPath(X86Instruction instruction, Label start, Label back, Label failure) {}

  private final Assembler assembler;
  private final FrameLayout frame;
  private final Stubs stubs;
  private final List<SlowPath> slowPaths = new ArrayList<>();
  private final List<SlowPath> smallIntegerPaths = new ArrayList<>();

  Sequences(Assembler assembler, FrameLayout frame, Stubs stubs) {
    this.assembler = assembler;
    this.frame = frame;
    this.stubs = stubs;
  }

  void emit(X86Instruction instruction) {
    switch (instruction.form) {
      case SET -> {
        Operand low = register(result(instruction), 1);
        assembler.emit(Code.SETO_RM8 + instruction.condition.ordinal(), low);
        assembler.emit(Code.MOVZX_R32_RM8, register(result(instruction), Integer.BYTES), low);
      }
      case FLOAT_SELECT -> {
        Label skip = new Label();
        assembler.jump(instruction.condition.negated(), skip);
        assembler.move(result(instruction), frame.resolve(instruction, 1));
        assembler.bind(skip);
      }
      case FLOAT_EQUAL -> {
        assembler.compareFloats(frame.resolve(instruction, 0), frame.resolve(instruction, 1));
        assembler.bind(detour(instruction, Condition.PARITY));
      }
      case FLOAT_TO_INT -> {
        int code =
            assembler.features.pick(Code.CVTTSD2SI_R64_XMMM64, Code.VEX_VCVTTSD2SI_R64_XMMM64);
        assembler.emit(code, register(result(instruction)), register(input(instruction)));
        // Only the lowest integer, which stands for every failure, overflows here.
        assembler.apply(Arithmetic.COMPARE, register(result(instruction)), 1);
        assembler.bind(detour(instruction, Condition.OVERFLOW));
      }
      case DIVIDE -> {
        assembler.loadAddress(SCRATCH, memory(RCX, 1));
        assembler.apply(Arithmetic.COMPARE, register(SCRATCH), 1);
        Label back = detour(instruction, Condition.BELOW_EQUAL);
        assembler.emit(Code.CQO);
        assembler.emit(Code.IDIV_RM64, register(RCX));
        assembler.bind(back);
      }
      case LEADING_ZEROS_BY_SCAN -> {
        Operand result = register(result(instruction));
        assembler.moveConstant(register(SCRATCH), 2 * Long.SIZE - 1);
        assembler.emit(Code.BSR_R64_RM64, result, frame.resolve(instruction, 1));
        assembler.emit(Code.CMOVE_R64_RM64, result, register(SCRATCH));
        assembler.apply(Arithmetic.XOR, result, Long.SIZE - 1);
      }
      case IS_INTEGER -> {
        compareWithSmallIntegers(input(instruction));
        assembler.bind(detour(instruction, Condition.BELOW));
      }
      case UNBOX_INTEGER -> checkInteger(instruction, new Label());
      case BOX_INTEGER -> {
        assembler.apply(Arithmetic.SUBTRACT, result(instruction), pooled(Word.INTEGER_BIAS));
        compareWithSmallIntegers(result(instruction));
        assembler.bind(detour(instruction, Condition.BELOW));
      }
      case ALLOCATE -> allocate(instruction);
      case BARRIER -> storeBehindBarrier(instruction);
      default -> throw new IllegalArgumentException(instruction.form + " is no sequence");
    }
  }

  /** Unboxes the input if anything wants the result, and jumps away if it is no integer. */
  void checkInteger(X86Instruction instruction, Label failure) {
    SlowPath path = new SlowPath(instruction, new Label(), new Label(), failure);
    slowPaths.add(path);
    compareWithSmallIntegers(input(instruction));
    assembler.jump(Condition.BELOW, path.start);
    unboxSmall(instruction);
    assembler.bind(path.back);
  }

  /** The same for a word that is seldom an integer: what is no reference stays in line. */
  void checkUnlikelyInteger(X86Instruction instruction, Label success) {
    SlowPath path = new SlowPath(instruction, new Label(), success, new Label());
    Label small = new Label();
    slowPaths.add(path);
    smallIntegerPaths.add(new SlowPath(instruction, small, success, path.failure));
    compareWithSmallIntegers(input(instruction));
    assembler.jump(Condition.ABOVE_EQUAL, small);
    assembler.test(input(instruction), Word.NOT_REFERENCE_MASK);
    assembler.jump(Condition.EQUAL, path.start);
    assembler.bind(path.failure);
  }

  void emitSlowPaths() {
    for (SlowPath path : smallIntegerPaths) {
      assembler.lines.enter(path.instruction);
      assembler.bind(path.start);
      unboxSmall(path.instruction);
      assembler.jump(path.back);
    }
    for (SlowPath path : slowPaths) {
      assembler.lines.enter(path.instruction);
      assembler.bind(path.start);
      emitSlowPath(path.instruction, path);
      assembler.jump(path.back);
    }
  }

  private void emitSlowPath(X86Instruction instruction, SlowPath path) {
    switch (instruction.form) {
      case FLOAT_EQUAL -> assembler.emit(Code.TEST_RM64_R64, register(VM), register(VM));
      case FLOAT_TO_INT -> saturate(result(instruction), register(input(instruction)), path.back);
      case DIVIDE -> {
        assembler.emit(Code.NEG_RM64, register(RAX));
        assembler.moveConstant(register(RDX), 0);
      }
      case IS_INTEGER -> {
        // The comparison that finds the kind equal also clears the carry flag.
        requireWide(input(instruction), path.failure);
        assembler.jump(path.back);
        assembler.bind(path.failure);
        assembler.emit(Code.STC);
      }
      case BOX_INTEGER -> {
        assembler.move(SCRATCH, register(result(instruction)));
        assembler.call(stubs.label(Stubs.Name.BOX));
        assembler.move(result(instruction), register(SCRATCH));
      }
      case BARRIER -> {
        assembler.test(frame.resolve(instruction, 1).register(), Word.NOT_REFERENCE_MASK);
        assembler.jump(Condition.NOT_EQUAL, path.back);
        assembler.loadAddress(SCRATCH, frame.resolve(instruction, 0));
        assembler.call(stubs.label(Stubs.Name.REMEMBER));
      }
      default -> {
        if (instruction.form != X86Instruction.Form.UNBOX_INTEGER) {
          requireWide(input(instruction), path.failure);
        }
        if (result(instruction) != Location.NOWHERE) {
          assembler.move(result(instruction), memory(input(instruction), Word.WIDE_VALUE));
        }
      }
    }
  }

  /** Leaves the line if the condition holds; the caller binds the way back. */
  private Label detour(X86Instruction instruction, Condition condition) {
    SlowPath path = new SlowPath(instruction, new Label(), new Label(), new Label());
    slowPaths.add(path);
    assembler.jump(condition, path.start);
    return path.back;
  }

  private void unboxSmall(X86Instruction instruction) {
    if (result(instruction) != Location.NOWHERE) {
      assembler.move(result(instruction), register(input(instruction)));
      assembler.apply(Arithmetic.ADD, result(instruction), pooled(Word.INTEGER_BIAS));
    }
  }

  private void compareWithSmallIntegers(int word) {
    assembler.apply(Arithmetic.COMPARE, word, pooled(Word.MIN_INTEGER_WORD));
  }

  private void requireWide(int word, Label failure) {
    assembler.test(word, Word.NOT_REFERENCE_MASK);
    assembler.jump(Condition.NOT_EQUAL, failure);
    assembler.emit(Code.TEST_RM64_R64, register(word), register(word));
    assembler.jump(Condition.EQUAL, failure);
    assembler.emit(
        Code.CMP_RM8_IMM8, memory(word, Header.KIND), Operand.byteImmediate(Header.WIDE_INTEGER));
    assembler.jump(Condition.NOT_EQUAL, failure);
  }

  /** The result holds the lowest integer, which is right for negative floats only. */
  private void saturate(int result, Operand source, Label back) {
    Label notANumber = new Label();
    assembler.compareFloats(source, pooled(0));
    assembler.jump(Condition.PARITY, notANumber);
    assembler.jump(Condition.BELOW, back);
    assembler.emit(Code.NOT_RM64, register(result));
    assembler.jump(back);
    assembler.bind(notANumber);
    assembler.moveConstant(register(result), 0);
  }

  private void allocate(X86Instruction instruction) {
    Operand top = context(Vm.ALLOCATION_TOP);
    int object = result(instruction);
    if (instruction.inputs.length == 0) {
      assembler.move(object, top);
      assembler.loadAddress(SCRATCH, memory(object, instruction.immediate));
    } else {
      assembler.move(SCRATCH, register(input(instruction)));
      assembler.move(object, top);
      assembler.apply(Arithmetic.ADD, SCRATCH, register(object));
    }
    assembler.move(top, SCRATCH);
  }

  private void storeBehindBarrier(X86Instruction instruction) {
    int word = frame.resolve(instruction, 1).register();
    Label store = new Label();
    assembler.apply(Arithmetic.COMPARE, frame.resolve(instruction, 2).register(), register(VM));
    assembler.jump(Condition.GREATER_EQUAL, store);
    assembler.apply(Arithmetic.COMPARE, word, register(VM));
    assembler.bind(detour(instruction, Condition.GREATER_EQUAL));
    assembler.bind(store);
    assembler.move(frame.resolve(instruction, 0), word);
  }

  private static int result(X86Instruction instruction) {
    return instruction.outputLocations[0];
  }

  private static int input(X86Instruction instruction) {
    return instruction.inputLocations[0];
  }
}
