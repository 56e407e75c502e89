package dev.perigee.jit.eval;

/** The evaluator gives up on a function, which then stays interpreted. */
public final class Bailout extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean expected;

  private Bailout(String message, boolean expected) {
    super(message, null, false, !expected);
    this.expected = expected;
  }

  /** The program is past a limit of the compiler. */
  static Bailout limit(String message) {
    return new Bailout(message, true);
  }

  /** A node or a helper breaks the evaluator's rules. */
  static Bailout fault(String message) {
    return new Bailout(message, false);
  }

  /** Whether this is a limit, not a fault of the implementation. */
  public boolean isExpected() {
    return expected;
  }
}
