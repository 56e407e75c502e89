package dev.perigee.jit.guest;

import dev.perigee.jit.ir.SourcePoint;
import java.util.List;
import java.util.Objects;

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

  /** The innermost of a site's positions, which come outermost first, with its callers. */
  public static SourcePoint pointOf(List<Object> positions) {
    SourcePoint point = null;
    for (Object frame : positions) {
      Position position = (Position) frame;
      point = new SourcePoint(point, position.function(), position.pc());
    }
    return Objects.requireNonNull(point);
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
