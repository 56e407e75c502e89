package dev.perigee.jit.x86;

import static dev.perigee.jit.x86.Operand.register;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.enc.Encoder;
import dev.perigee.jit.x86.CodeBuffer.Label;
import java.util.Map;

/** Encodes instructions into a buffer, and knows the best way to copy a word. */
final class Assembler {
  final CodeBuffer buffer;
  final LineRecorder lines;
  final Features features;
  private final Encoder encoder;

  Assembler(Features features, Map<Long, Label> sharedPool) {
    this.features = features;
    buffer = new CodeBuffer(sharedPool);
    lines = new LineRecorder(buffer);
    encoder = new Encoder(Long.SIZE, buffer);
  }

  /** Takes one of iced's {@link Code} constants. */
  void emit(int code, Operand... operands) {
    Instruction instruction = new Instruction();
    instruction.setCode(code);
    Label pooled = null;
    for (int i = 0; i < operands.length; i++) {
      Operand operand = operands[i];
      switch (operand.kind()) {
        case REGISTER -> instruction.setOpRegister(i, name(operand.register(), operand.size()));
        case MEMORY -> setMemory(instruction, i, operand);
        case POOLED -> {
          pooled = buffer.pooled(operand.number());
          setRelative(instruction, i);
        }
        case IMMEDIATE -> setImmediate(instruction, i, operand);
        default -> throw new IllegalArgumentException("unallocated operand " + operand);
      }
    }
    encoder.encode(instruction, 0);
    if (pooled != null) {
      buffer.pointAt(pooled, encoder.getConstantOffsets().immediateSize);
    }
  }

  Label here() {
    return buffer.bind(new Label());
  }

  void bind(Label label) {
    buffer.bind(label);
  }

  void jump(Label target) {
    buffer.jump(null, target);
  }

  void jump(Condition condition, Label target) {
    buffer.jump(condition, target);
  }

  void call(Label target) {
    encoder.encode(Instruction.createBranch(Code.CALL_REL32_64, 0), 0);
    buffer.pointAt(target, 0);
  }

  void loadAddress(int to, Label target) {
    emitRelative(Code.LEA_R64_M, register(to), target);
  }

  void loadVector(VectorWidth width, int to, long[] lanes) {
    emitRelative(width.load(), register(to, width.bytes()), buffer.pooled(lanes));
  }

  void moveVector(VectorWidth width, Operand to, Operand from) {
    if (!to.isRegister() && !from.isRegister()) {
      Operand scratch = register(Registers.FLOAT_SCRATCH, width.bytes());
      emit(width.load(), scratch, from);
      emit(width.store(), to, scratch);
    } else if (!to.isRegister()) {
      emit(width.store(), to, from);
    } else if (!from.isRegister() || from.register() != to.register()) {
      emit(width.load(), to, from);
    }
  }

  private void emitRelative(int code, Operand to, Label target) {
    Instruction instruction = new Instruction();
    instruction.setCode(code);
    instruction.setOp0Register(name(to.register(), to.size()));
    setRelative(instruction, 1);
    encoder.encode(instruction, 0);
    buffer.pointAt(target, 0);
  }

  void loadAddress(int to, Operand address) {
    emit(Code.LEA_R64_M, register(to), address);
  }

  void apply(Arithmetic operation, int to, Operand operand) {
    emit(operation.code, register(to), operand);
  }

  void apply(Arithmetic operation, Operand to, int immediate) {
    emit(operation.codeWith(immediate), to, Arithmetic.immediate(immediate));
  }

  /** Sets the flags from the bits that a register shares with a mask. */
  void test(int register, long mask) {
    emit(Code.TEST_RM64_R64, Operand.pooled(mask), register(register));
  }

  void move(int to, Operand from) {
    move(register(to), from);
  }

  void move(Operand to, int from) {
    move(to, register(from));
  }

  /** Keeps the flags. Only a constant on its way to memory uses the integer scratch register. */
  void move(Operand to, Operand from) {
    if (to.isRegister() && from.isRegister() && to.register() == from.register()) {
      return;
    }
    if (from.kind() == Operand.Kind.POOLED && !to.isFloatRegister()) {
      moveConstant(to, from.number());
    } else if (to.isFloatRegister()) {
      moveToFloat(to, from);
    } else if (from.isFloatRegister()) {
      emit(
          to.isRegister()
              ? features.pick(Code.MOVQ_RM64_XMM, Code.VEX_VMOVQ_RM64_XMM)
              : features.pick(Code.MOVSD_XMMM64_XMM, Code.VEX_VMOVSD_M64_XMM),
          to,
          from);
    } else if (to.isRegister()) {
      emit(Code.MOV_R64_RM64, to, from);
    } else if (from.isRegister()) {
      emit(Code.MOV_RM64_R64, to, from);
    } else {
      move(Registers.FLOAT_SCRATCH, from);
      move(to, Registers.FLOAT_SCRATCH);
    }
  }

  void moveConstant(Operand to, long bits) {
    if (to.isRegister() && bits >>> Integer.SIZE == 0) {
      Operand half = register(to.register(), Integer.BYTES);
      emit(Code.MOV_R32_IMM32, half, Operand.immediate(OpKind.IMMEDIATE32, bits));
    } else if (Operand.fitsInt(bits)) {
      emit(Code.MOV_RM64_IMM32, to, Operand.wordImmediate(bits));
    } else if (to.isRegister()) {
      emit(Code.MOV_R64_IMM64, to, Operand.immediate(OpKind.IMMEDIATE64, bits));
    } else {
      moveConstant(register(Registers.SCRATCH), bits);
      move(to, Registers.SCRATCH);
    }
  }

  void clearFloat(Operand register) {
    if (features.avx()) {
      emit(Code.VEX_VXORPS_XMM_XMM_XMMM128, register, register, register);
    } else {
      emit(Code.XORPS_XMM_XMMM128, register, register);
    }
  }

  void compareFloats(Operand left, Operand right) {
    emit(features.pick(Code.UCOMISD_XMM_XMMM64, Code.VEX_VUCOMISD_XMM_XMMM64), left, right);
  }

  private void moveToFloat(Operand to, Operand from) {
    if (from.isFloatRegister()) {
      emit(features.pick(Code.MOVAPS_XMM_XMMM128, Code.VEX_VMOVAPS_XMM_XMMM128), to, from);
    } else if (from.isRegister()) {
      emit(features.pick(Code.MOVQ_XMM_RM64, Code.VEX_VMOVQ_XMM_RM64), to, from);
    } else if (from.kind() == Operand.Kind.POOLED && from.number() == 0) {
      clearFloat(to);
    } else {
      emit(features.pick(Code.MOVSD_XMM_XMMM64, Code.VEX_VMOVSD_XMM_M64), to, from);
    }
  }

  private static void setMemory(Instruction instruction, int position, Operand operand) {
    instruction.setOpKind(position, OpKind.MEMORY);
    instruction.setMemoryBase(name(operand.register(), Long.BYTES));
    if (operand.index() != Operand.NONE) {
      instruction.setMemoryIndex(name(operand.index(), Long.BYTES));
      instruction.setMemoryIndexScale(operand.size());
    }
    instruction.setMemoryDisplacement64(operand.number());
    // The encoder widens a one-byte displacement that does not fit.
    instruction.setMemoryDisplSize(operand.number() == 0 ? 0 : 1);
  }

  private static void setRelative(Instruction instruction, int position) {
    instruction.setOpKind(position, OpKind.MEMORY);
    instruction.setMemoryBase(Register.RIP);
    instruction.setMemoryDisplSize(Long.BYTES);
  }

  private static void setImmediate(Instruction instruction, int position, Operand operand) {
    instruction.setOpKind(position, operand.size());
    instruction.setImmediate(position, operand.number());
  }

  private static int name(int register, int bytes) {
    if (register == Registers.MASK) {
      return Register.K1;
    } else if (Registers.isFloat(register)) {
      int first = bytes == 64 ? Register.ZMM0 : bytes == 32 ? Register.YMM0 : Register.XMM0;
      return first + register - Registers.XMM0;
    }
    return switch (bytes) {
      case 1 -> register < Registers.RSP ? Register.AL + register : Register.SPL + register - 4;
      case 2 -> Register.AX + register;
      case 4 -> Register.EAX + register;
      default -> Register.RAX + register;
    };
  }
}
