package dev.perigee.jit.tier;

/** How often the code for one entry to a function has had to go, and what follows from that. */
final class Setbacks {
  /** Code dropped more often than this waits twice as long each time. */
  private static final int PATIENT_DROPS = 8;

  /** A guess also fails when the profile under it was incomplete, which the next one is not. */
  private static final int MAX_WRONG_GUESSES = 3;

  private int drops;
  private int wrongGuesses;

  /** Returns whether the function should now wait longer. */
  boolean countDrop() {
    return ++drops > PATIENT_DROPS;
  }

  void countWrongGuess() {
    wrongGuesses++;
  }

  /** Whether passes may add guards that no profile backs. */
  boolean allowsGuessing() {
    return wrongGuesses < MAX_WRONG_GUESSES && drops < 2 * PATIENT_DROPS;
  }
}
