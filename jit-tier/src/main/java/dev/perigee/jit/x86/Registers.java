package dev.perigee.jit.x86;

import dev.perigee.jit.regalloc.RegisterFile;

/** The registers by their hardware numbers, the vector ones from 16, and what each is for. */
final class Registers {
  static final int RAX = 0;
  static final int RCX = 1;
  static final int RDX = 2;
  static final int RBX = 3;
  static final int RSP = 4;
  static final int RBP = 5;
  static final int RSI = 6;
  static final int RDI = 7;
  static final int R8 = 8;
  static final int R9 = 9;
  static final int R10 = 10;
  static final int R11 = 11;
  static final int R12 = 12;
  static final int R13 = 13;
  static final int R14 = 14;
  static final int R15 = 15;
  static final int XMM0 = 16;

  static final int VM = R15;
  static final int FRAME = RBP;

  /** Never allocated, and dead between instructions. */
  static final int SCRATCH = R11;

  static final int FLOAT_SCRATCH = XMM0 + 15;

  /** {@code k1}, which takes an AVX-512 comparison to the next instruction. */
  static final int MASK = FLOAT_SCRATCH + 1;

  /** By position in the guest convention: the callee, the count and the first values. */
  static final int[] GUEST = {RDI, RAX, RSI, RDX, RCX, R8};

  /** Holds a callee's descriptor that is not a constant. */
  static final int DESCRIPTOR = R9;

  /** By a parameter's position; a float takes the vector register of its position instead. */
  private static final int[] HELPER = {RAX, RCX, RDX, RSI, RDI, R8, R9, R10};

  /**
   * Helpers and guest functions fill the file from opposite ends, to keep out of each other's way.
   */
  static final RegisterFile FOR_HELPERS =
      new RegisterFile(
          new int[] {RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R13, R12, R14, RBX},
          floats(0, 1),
          VM,
          SCRATCH);

  static final RegisterFile FOR_GUESTS =
      new RegisterFile(
          new int[] {RBX, R14, R12, R13, R10, R9, R8, RDI, RCX, RDX, RSI, RAX},
          floats(14, -1),
          VM,
          SCRATCH);

  static final long ALLOCATABLE = FOR_GUESTS.all();

  private Registers() {}

  static boolean isFloat(int register) {
    return register >= XMM0;
  }

  /** A helper's result goes where a first parameter would. */
  static int ofParameter(int position, boolean isFloat) {
    if (position >= HELPER.length) {
      throw new IllegalArgumentException("a helper takes at most " + HELPER.length + " arguments");
    }
    return isFloat ? XMM0 + position : HELPER[position];
  }

  private static int[] floats(int first, int step) {
    int[] registers = new int[FLOAT_SCRATCH - XMM0];
    for (int i = 0; i < registers.length; i++) {
      registers[i] = XMM0 + first + i * step;
    }
    return registers;
  }
}
