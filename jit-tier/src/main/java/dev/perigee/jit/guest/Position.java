package dev.perigee.jit.guest;

/**
 * Where one interpreter frame stands, and where each value of its state belongs.
 *
 * @param homes for each value: a register, {@link #TRANSFER_COUNT}, or a {@link #transferHome}
 */
public record Position(
    GuestFunction function, int pc, Phase phase, boolean tailCalled, int[] homes) {
  public static final int TRANSFER_COUNT = -1;

  /** Which entry of the instruction the interpreter takes. */
  public enum Phase {
    EXECUTE,
    /** The instruction has made a call; the results are, or will be, in the transfer area. */
    RESUME
  }

  /** Turns an index of the transfer area into a home, and back. */
  public static int transferHome(int index) {
    return -2 - index;
  }

  @Override
  public String toString() {
    return function.name() + "@" + pc + (phase == Phase.RESUME ? "+" : "");
  }
}
