package dev.perigee.jit.ir;

import org.jspecify.annotations.Nullable;

/**
 * The guest instruction that a piece of compiled code came from. Points are compared by identity.
 *
 * @param caller the call that was inlined to get here
 */
public record SourcePoint(@Nullable SourcePoint caller, Unit function, int pc) {
  /** What the compiler can ask about a guest function's source. */
  public interface Unit {
    String name();

    /** Where users find an instruction, such as a file and a line. */
    default String locate(int pc) {
      return name() + "@" + pc;
    }

    /** Whether it is the user's code, and no part of the language's library. */
    default boolean hasSource() {
      return true;
    }

    /** The line that holds an instruction, or nothing if it is not at hand. */
    default String quote(int pc) {
      return "";
    }
  }

  /** This point, or the nearest of its callers that is in the user's code. */
  public @Nullable SourcePoint inSource() {
    return function.hasSource() ? this : caller == null ? null : caller.inSource();
  }

  /** The place, then the calls that were inlined to get there. */
  @Override
  public String toString() {
    return caller == null ? function.locate(pc) : function.locate(pc) + " < " + caller;
  }
}
