package dev.perigee.jit.guest;

import dev.perigee.jit.ir.SourcePoint;
import java.util.BitSet;

/**
 * A function as the compiler thread sees it. Instruction 0 takes the arguments from the transfer
 * area, and finds its closure in register 0. Callers do not change the sets.
 */
public interface GuestFunction extends SourcePoint.Unit {
  /** The register that holds the running closure. */
  int CLOSURE_REGISTER = 0;

  /** The slot that names this function in {@link Control#call} and in frames. */
  int slot();

  /** The slot whose payload native calls go through; a private copy uses its original's. */
  int entrySlot();

  /** Holds until the function is collected and its slot is free for another. */
  Speculation alive();

  Inlining inlining();

  int instructionCount();

  InstructionNode instruction(int pc);

  int registerCount();

  /** The registers that the interpreter may read, or must keep alive, from this instruction on. */
  BitSet liveBefore(int pc);

  /** The same while the instruction waits for a callee. */
  BitSet liveDuringCall(int pc);

  /** The last instruction that jumps back to this one, or -1. */
  int loopEnd(int pc);

  /** The registers that the instructions of this inclusive range may write. */
  BitSet writtenIn(int fromPc, int toPc);

  /** Whether callers take in a function's body. */
  enum Inlining {
    /** It runs in the interpreter only, or has never run. */
    NEVER,
    BY_BUDGET,
    ALWAYS
  }
}
