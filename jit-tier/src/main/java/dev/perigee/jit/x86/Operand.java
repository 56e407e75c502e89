package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.OpKind;

/**
 * An operand of one machine instruction.
 *
 * @param register a register, the base of an address, or {@link #NONE}
 * @param size a register's bytes, an index's scale or an immediate's {@link OpKind}
 * @param number a displacement, an immediate, or the bits of a pooled constant
 */
record Operand(Kind kind, int register, int index, int size, long number) {
  static final int NONE = -1;

  /** The last three occur before allocation only; their registers are positions of inputs. */
  enum Kind {
    REGISTER,
    MEMORY,
    POOLED,
    IMMEDIATE,
    INPUT,
    INPUT_ADDRESS,
    OUTPUT
  }

  static Operand register(int register) {
    return register(register, Long.BYTES);
  }

  static Operand register(int register, int bytes) {
    return new Operand(Kind.REGISTER, register, NONE, bytes, 0);
  }

  static Operand memory(int base, long displacement) {
    return memory(base, NONE, 1, displacement);
  }

  static Operand memory(int base, int index, int scale, long displacement) {
    return new Operand(Kind.MEMORY, base, index, scale, displacement);
  }

  static Operand context(long field) {
    return memory(Registers.VM, field);
  }

  static Operand pooled(long bits) {
    return new Operand(Kind.POOLED, NONE, NONE, 0, bits);
  }

  static Operand immediate(int opKind, long value) {
    return new Operand(Kind.IMMEDIATE, NONE, NONE, opKind, value);
  }

  static Operand byteImmediate(long value) {
    return immediate(OpKind.IMMEDIATE8, value);
  }

  /** For an instruction that extends 32 bits to 64. */
  static Operand wordImmediate(long value) {
    return immediate(OpKind.IMMEDIATE32TO64, value);
  }

  static boolean fitsInt(long value) {
    return value == (int) value;
  }

  boolean isRegister() {
    return kind == Kind.REGISTER;
  }

  boolean isFloatRegister() {
    return isRegister() && Registers.isFloat(register);
  }
}
