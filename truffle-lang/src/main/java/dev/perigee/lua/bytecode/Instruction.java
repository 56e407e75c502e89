package dev.perigee.lua.bytecode;

/** One bytecode instruction; {@link Opcode} says what the operands mean. Unused ones are 0. */
public record Instruction(Opcode op, int a, int b, int c, int d) {
  /** As a count of results: all of them, left in the transfer area. */
  public static final int OPEN = -1;
}
