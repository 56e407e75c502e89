package dev.perigee.jit.ir;

/** Why compiled code leaves for the interpreter, and what becomes of the code. */
public record Reason(String text, Action action) {
  /** What a deoptimization does besides leaving. */
  public enum Action {
    /** The path is rare but expected. */
    KEEP,
    /** The profile was incomplete: drop the code. */
    RECOMPILE,
    /** A pass guessed wrong, which no profile records: drop the code and stop guessing. */
    STOP_SPECULATING
  }
}
