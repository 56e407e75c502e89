package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.OpKind;

/** The two-operand integer instructions on 64 bits, with their encodings. */
enum Arithmetic {
  ADD(Code.ADD_R64_RM64, Code.ADD_RM64_IMM8, Code.ADD_RM64_IMM32),
  SUBTRACT(Code.SUB_R64_RM64, Code.SUB_RM64_IMM8, Code.SUB_RM64_IMM32),
  AND(Code.AND_R64_RM64, Code.AND_RM64_IMM8, Code.AND_RM64_IMM32),
  OR(Code.OR_R64_RM64, Code.OR_RM64_IMM8, Code.OR_RM64_IMM32),
  XOR(Code.XOR_R64_RM64, Code.XOR_RM64_IMM8, Code.XOR_RM64_IMM32),
  COMPARE(Code.CMP_R64_RM64, Code.CMP_RM64_IMM8, Code.CMP_RM64_IMM32);

  /** A register, then a register or memory. */
  final int code;

  private final int shortCode;
  private final int longCode;

  Arithmetic(int code, int shortCode, int longCode) {
    this.code = code;
    this.shortCode = shortCode;
    this.longCode = longCode;
  }

  /** A register or memory, then {@link #immediate}. */
  int codeWith(long value) {
    return value == (byte) value ? shortCode : longCode;
  }

  static Operand immediate(long value) {
    return value == (byte) value
        ? Operand.immediate(OpKind.IMMEDIATE8TO64, value)
        : Operand.wordImmediate(value);
  }
}
