package dev.perigee.jit.ir;

/**
 * Why compiled code leaves for the interpreter, and what becomes of the code.
 *
 * @param firstNode with {@code endNode}, the ids of the branches that the exit's own instruction
 *     made; the interpreter repeats those, but goes on from beyond any earlier one
 */
public record Reason(String text, Action action, int firstNode, int endNode) {
  /** The text for an instruction that has never run. */
  public static final String NEVER_REACHED = "never reached";

  /** What a deoptimization does besides leaving. */
  public enum Action {
    /** The path is rare but expected. */
    KEEP,
    /** The profile was incomplete: compile again, if this happens often. */
    RECOMPILE,
    /**
     * A pass guessed wrong, which no profile records: drop the code, and in the end stop guessing.
     */
    STOP_SPECULATING
  }

  public Reason(String text, Action action) {
    this(text, action, 0, Integer.MAX_VALUE);
  }

  /** The reason of a guard that takes the place of a branch to this exit. */
  public Reason replacing(Node branch) {
    return firstNode <= branch.id() && branch.id() < endNode
        ? this
        : new Reason(text, action, 0, 0);
  }

  /** Whether the guard's state is right even if its test has not failed. */
  public boolean repeatsTest() {
    return firstNode < endNode;
  }

  /** Whether a method of this class made the guard; the evaluator's texts start with its name. */
  public boolean isFrom(Class<?> node) {
    return text.startsWith(node.getSimpleName() + ".");
  }
}
