package dev.perigee.jit.x86;

import dev.perigee.jit.machine.Instruction;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One machine instruction, or a fixed sequence, before its registers are known. The methods that
 * add an operand also tell the allocator about its value.
 */
final class X86Instruction extends Instruction {
  /** What is emitted. */
  enum Form {
    /** {@link #code} with the operands. */
    PLAIN,
    /** The same, after clearing the output so as not to wait for its old value. */
    CLEARING,
    /** Copies the input, perhaps to a register of the other class. */
    COPY,
    /** Loads the payload, an array of lanes, from the pool. */
    VECTOR_CONSTANT,
    SET,
    FLOAT_SELECT,
    /** Sets the zero flag, which an unordered comparison would set too. */
    FLOAT_EQUAL,
    FLOAT_TO_INT,
    DIVIDE,
    LEADING_ZEROS_BY_SCAN,
    /** Clears the carry flag for an integer. */
    IS_INTEGER,
    BOX_INTEGER,
    UNBOX_INTEGER,
    ALLOCATE,
    /** A store behind the write barrier: the slot, the word and the object. */
    BARRIER,
    GUARD,
    GUARD_INTEGER,
    POLL,
    ENTER,
    CALL,
    CALL_HELPER,
    CALL_JAVA,
    JUMP,
    BRANCH,
    BRANCH_INTEGER,
    RETURN,
    TAIL_CALL,
    DEOPTIMIZE
  }

  private static final Operand[] NO_OPERANDS = {};

  final Form form;
  final int code;
  Operand[] operands = NO_OPERANDS;
  Condition condition = Condition.EQUAL;

  /** The size of an allocation, or the address of a helper other than the caller itself. */
  long immediate;

  /** For a call: what goes into the callee's {@code Frame.CALLER}. */
  int callerBits;

  /** A reason, a routine or the lanes of a constant. */
  @Nullable Object payload;

  X86Instruction(Form form, int code) {
    this.form = form;
    this.code = code;
  }

  X86Instruction output(int value) {
    return output(value, Long.BYTES);
  }

  X86Instruction output(int value, int bytes) {
    outputs = new int[] {value};
    removable = true;
    return operand(new Operand(Operand.Kind.OUTPUT, 0, Operand.NONE, bytes, 0));
  }

  /** The first operand of a two-address instruction: it starts as one value and ends as another. */
  X86Instruction update(int result, int original) {
    return update(result, original, Long.BYTES);
  }

  X86Instruction update(int result, int original, int bytes) {
    updatesFirstInput = true;
    memoryInputs |= 1L << addInput(original);
    return output(result, bytes);
  }

  X86Instruction inRegister(int value) {
    return inRegister(value, Long.BYTES);
  }

  X86Instruction inRegister(int value, int bytes) {
    return operand(new Operand(Operand.Kind.INPUT, addInput(value), Operand.NONE, bytes, 0));
  }

  X86Instruction anywhere(int value, int bytes) {
    memoryInputs |= 1L << inputs.length;
    return inRegister(value, bytes);
  }

  /** Takes a register, or a memory operand, whose registers are still values. */
  X86Instruction with(Operand operand) {
    if (operand.isRegister()) {
      return anywhere(operand.register(), operand.size());
    } else if (operand.kind() != Operand.Kind.MEMORY) {
      return operand(operand);
    }
    int base = addInput(operand.register());
    int index = operand.index() == Operand.NONE ? Operand.NONE : addInput(operand.index());
    return operand(
        new Operand(Operand.Kind.INPUT_ADDRESS, base, index, operand.size(), operand.number()));
  }

  /** An operand that names no value. */
  X86Instruction operand(Operand operand) {
    operands = Arrays.copyOf(operands, operands.length + 1);
    operands[operands.length - 1] = operand;
    return this;
  }

  X86Instruction when(Condition wanted) {
    condition = wanted;
    return this;
  }

  /** Switches to fixed registers, and adds to those that are destroyed. */
  X86Instruction destroying(long registers) {
    if (inputRegisters == null) {
      inputRegisters = NONE;
    }
    clobbers |= registers;
    return this;
  }

  X86Instruction fixedInput(int value, int register) {
    inputRegisters = appended(inputRegisters == null ? NONE : inputRegisters, register);
    addInput(value);
    return destroying(1L << register);
  }

  X86Instruction fixedOutput(int value, int register) {
    outputs = appended(outputs, value);
    outputRegisters = appended(outputRegisters, register);
    return destroying(1L << register);
  }

  private int addInput(int value) {
    inputs = appended(inputs, value);
    return inputs.length - 1;
  }

  private static int[] appended(int[] items, int item) {
    int[] longer = Arrays.copyOf(items, items.length + 1);
    longer[items.length] = item;
    return longer;
  }
}
