package dev.perigee.jit.x86;

import static dev.perigee.jit.x86.Operand.context;
import static dev.perigee.jit.x86.Operand.memory;
import static dev.perigee.jit.x86.Operand.register;
import static dev.perigee.jit.x86.Registers.FRAME;
import static dev.perigee.jit.x86.Registers.RSP;
import static dev.perigee.jit.x86.Registers.SCRATCH;

import com.github.icedland.iced.x86.Code;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.machine.BlockLayout;
import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Move;
import dev.perigee.jit.machine.Values;
import dev.perigee.jit.x86.CodeBuffer.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an allocated function: its blocks in their layout, then all that is out of line. */
final class Emitter {
  private static final int LOOP_ALIGNMENT = 32;

  final Assembler assembler;
  final Exits exits;
  final BlockLayout layout;
  private final FrameLayout frame;
  private final Values values;
  private final VectorWidth width;
  private final Stubs stubs;
  private final Sequences sequences;
  private final Label[] labels;
  private MachineBlock block;
  private @Nullable MachineBlock next;
  private long written;

  Emitter(MachineFunction function, FrameLayout frame, Stubs stubs) {
    this.frame = frame;
    this.stubs = stubs;
    values = function.values();
    width = VectorWidth.of(function.vectorUnit());
    assembler = stubs.newAssembler();
    exits = new Exits(assembler, frame, stubs);
    sequences = new Sequences(assembler, frame, stubs);
    layout = new BlockLayout(function);
    block = function.blocks().getFirst();
    labels = new Label[function.blocks().size()];
    for (int i = 0; i < labels.length; i++) {
      labels[i] = new Label();
    }
  }

  void run() {
    List<MachineBlock> order = layout.order();
    for (int i = 0; i < order.size(); i++) {
      block = order.get(i);
      next = i + 1 < order.size() ? order.get(i + 1) : null;
      if (layout.isAligned(block)) {
        assembler.buffer.align(LOOP_ALIGNMENT);
      }
      assembler.bind(labelOf(block));
      for (Instruction instruction : block.instructions) {
        assembler.lines.enter(instruction);
        if (instruction instanceof Move move) {
          noteWritten(move.to);
          copy(move.to, move.from, move.value);
        } else {
          emit((X86Instruction) instruction);
        }
      }
    }
    sequences.emitSlowPaths();
    exits.emitOutOfLine();
  }

  Label labelOf(MachineBlock target) {
    return labels[target.index];
  }

  /** The registers that the function may change. */
  long written() {
    return written & Registers.ALLOCATABLE;
  }

  private void noteWritten(int location) {
    if (location != Location.NOWHERE && !Location.isHome(location)) {
      written |= 1L << location;
    }
  }

  private void emit(X86Instruction instruction) {
    written |= instruction.clobbers;
    for (int location : instruction.outputLocations) {
      noteWritten(location);
    }
    if (instruction.updatesFirstInput || instruction.form == X86Instruction.Form.COPY) {
      if (addsElsewhere(instruction)) {
        return;
      }
      copy(instruction.outputLocations[0], instruction.inputLocations[0], instruction.inputs[0]);
    }
    switch (instruction.form) {
      case PLAIN -> plain(instruction);
      case CLEARING -> {
        assembler.clearFloat(frame.resolve(instruction, 0));
        plain(instruction);
      }
      case COPY -> {}
      case VECTOR_CONSTANT ->
          assembler.loadVector(width, instruction.outputLocations[0], (long[]) instruction.payload);
      case GUARD -> assembler.jump(instruction.condition.negated(), exits.stubFor(instruction));
      case GUARD_INTEGER -> sequences.checkInteger(instruction, exits.stubFor(instruction));
      case DEOPTIMIZE -> exits.deoptimize(instruction);
      case POLL -> exits.poll(instruction);
      case CALL_JAVA -> exits.callJava(instruction);
      case CALL_HELPER -> callHelper(instruction);
      case ENTER -> enter();
      case CALL -> call(instruction);
      case TAIL_CALL -> tailCall(instruction);
      case RETURN -> leave();
      case JUMP -> jump(layout.target(block, 0));
      case BRANCH -> branch(instruction.condition);
      case BRANCH_INTEGER -> branchOnInteger(instruction);
      default -> sequences.emit(instruction);
    }
  }

  private void copy(int to, int from, int value) {
    if (values.isVector(value)) {
      assembler.moveVector(
          width, frame.operand(to, width.bytes()), frame.operand(from, width.bytes()));
    } else {
      assembler.move(frame.operand(to), frame.operand(from));
    }
  }

  private void plain(X86Instruction instruction) {
    Operand[] operands = new Operand[instruction.operands.length];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = frame.resolve(instruction, i);
    }
    assembler.emit(instruction.code, operands);
  }

  /** An addition into a third register needs no copy. */
  private boolean addsElsewhere(X86Instruction instruction) {
    int code = instruction.code;
    int from = instruction.inputLocations[0];
    int to = instruction.outputLocations[0];
    if (from == to || Location.isHome(from)) {
      return false;
    }
    if (code == Code.ADD_RM64_IMM8 || code == Code.ADD_RM64_IMM32) {
      assembler.loadAddress(to, memory(from, instruction.operands[1].number()));
      return true;
    }
    if (code == Code.ADD_R64_RM64 && frame.resolve(instruction, 1).isRegister()) {
      assembler.loadAddress(to, memory(from, instruction.inputLocations[1], 1, 0));
      return true;
    }
    return false;
  }

  private void jump(MachineBlock target) {
    if (target != next) {
      assembler.jump(labelOf(target));
    }
  }

  private void branch(Condition condition) {
    MachineBlock yes = layout.target(block, 0);
    MachineBlock no = layout.target(block, 1);
    if (yes == next || no != next && isSecondLikelier()) {
      assembler.jump(condition.negated(), labelOf(no));
      jump(yes);
    } else {
      assembler.jump(condition, labelOf(yes));
      jump(no);
    }
  }

  private void branchOnInteger(X86Instruction check) {
    MachineBlock yes = layout.target(block, 0);
    MachineBlock no = layout.target(block, 1);
    if (isSecondLikelier()) {
      sequences.checkUnlikelyInteger(check, labelOf(yes));
      jump(no);
    } else {
      sequences.checkInteger(check, labelOf(no));
      jump(yes);
    }
  }

  private boolean isSecondLikelier() {
    return block.successors.get(1).frequency > block.successors.get(0).frequency;
  }

  private void enter() {
    if (frame.isHelper) {
      moveNativeStack(Arithmetic.SUBTRACT);
      return;
    }
    assembler.emit(Code.POP_RM64, memory(FRAME, Frame.RETURN_ADDRESS));
    assembler.loadAddress(SCRATCH, memory(FRAME, frame.size() + Frame.BODY));
    assembler.apply(Arithmetic.COMPARE, SCRATCH, context(Vm.STACK_LIMIT));
    assembler.jump(Condition.ABOVE, stubs.label(Stubs.Name.NO_ROOM));
  }

  private void leave() {
    if (frame.isHelper) {
      moveNativeStack(Arithmetic.ADD);
    } else {
      assembler.emit(Code.PUSH_RM64, memory(FRAME, Frame.RETURN_ADDRESS));
    }
    assembler.emit(Code.RETNQ);
  }

  private void moveNativeStack(Arithmetic direction) {
    if (frame.size() > 0) {
      assembler.apply(direction, register(RSP), frame.size());
    }
  }

  private void call(X86Instruction call) {
    assembler.apply(Arithmetic.ADD, register(FRAME), frame.size());
    assembler.moveConstant(memory(FRAME, Frame.CALLER), call.callerBits);
    assembler.emit(Code.CALL_RM64, call.operands[0]);
    exits.mark(call);
    assembler.apply(Arithmetic.SUBTRACT, register(FRAME), frame.size());
  }

  private void tailCall(X86Instruction call) {
    assembler.apply(Arithmetic.OR, memory(FRAME, Frame.CALLER), (int) Frame.TAIL_CALLED);
    assembler.emit(Code.PUSH_RM64, memory(FRAME, Frame.RETURN_ADDRESS));
    assembler.emit(Code.JMP_RM64, call.operands[0]);
  }

  private void callHelper(X86Instruction call) {
    assembler.call(call.immediate == 0 ? labels[0] : Label.at(call.immediate));
    if (call.payload != null) {
      exits.mark(call);
    }
  }
}
