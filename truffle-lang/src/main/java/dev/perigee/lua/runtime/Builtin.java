package dev.perigee.lua.runtime;

import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.InstructionNode;

/**
 * A library function made of instruction nodes. Instruction 0 finds the arguments in the transfer
 * area. All registers start as nil and always count as live. Implementers are enums, which cost
 * less at start-up than lambdas.
 */
public interface Builtin {
  /** How a builtin runs. */
  enum Style {
    /** Its nodes compile; each call site gets its own copy of them, and inlines it. */
    INLINED,
    /** As INLINED, and its frame catches errors; see {@link Protection}. */
    PROTECTING,
    /** It always runs in the interpreter, so it may do anything. */
    INTERPRETED,
    /** As INTERPRETED and PROTECTING, with frames that Lua does not see. */
    HIDDEN,
    /** The switch between stacks, which Lua does not see. */
    SWITCH
  }

  /** For messages and listings. */
  String name();

  default Style style() {
    return Style.INLINED;
  }

  /** Counting {@link GuestFunction#CLOSURE_REGISTER}. */
  default int registerCount() {
    return 1;
  }

  /** Whether an instruction is a loop, which may go on with itself, in compiled code too. */
  default boolean repeats(int pc) {
    return false;
  }

  InstructionNode[] build(BuiltinFunction function);
}
