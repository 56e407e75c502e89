package dev.perigee.lua.parser;

/** A place in the code that jumps lead to, possibly before it is known. */
final class Target {
  static final int NONE = -1;

  int pc = NONE;

  /**
   * The latest jump that waits for {@link #pc}; the operand {@code d} of each links to the next.
   */
  int waiting = NONE;

  boolean isPlaced() {
    return pc != NONE;
  }

  boolean isAwaited() {
    return waiting != NONE;
  }
}
