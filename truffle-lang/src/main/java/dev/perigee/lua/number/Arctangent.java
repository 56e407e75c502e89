package dev.perigee.lua.number;

import static dev.perigee.lua.number.DoubleDouble.ROUNDER;
import static dev.perigee.lua.number.DoubleDouble.shorten;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Memory;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;

/**
 * The point is mirrored into the first octant and turned back by the tabulated angle whose tangent
 * is the nearest multiple of 1/64. What angle is left comes from a Taylor polynomial.
 */
public final class Arctangent {
  private static final int STEPS = 64;

  /** Within these, no intermediate result overflows or loses bits. */
  private static final double LEAST = 0x1p-400;

  private static final double GREATEST = 0x1p400;

  /** atan(i/64), with heads that add up exactly. */
  static final long TABLE = tabulate();

  private static final double EIGHTH_HEAD = DoubleDouble.headAt(TABLE, STEPS * DoubleDouble.BYTES);
  private static final double EIGHTH_TAIL = DoubleDouble.tailAt(TABLE, STEPS * DoubleDouble.BYTES);

  private Arctangent() {}

  private static long tabulate() {
    long table = Memory.allocateForever((STEPS + 1) * DoubleDouble.BYTES);
    DoubleDouble angle = DoubleDouble.of(0);
    for (int i = 0; i <= STEPS; i++) {
      angle.store(table, i * DoubleDouble.BYTES, 0x1p-48);
      angle = angle.plus(DoubleDouble.oddSeries(STEPS, STEPS * STEPS + i * (i + 1), -1));
    }
    return table;
  }

  /** C's {@code atan2}. */
  @Helper
  @Pure
  public static double angle(double y, double x) {
    boolean steep = Math.abs(y) > Math.abs(x);
    double rise = steep ? Math.abs(x) : Math.abs(y);
    double run = steep ? Math.abs(y) : Math.abs(x);
    if (!(run > LEAST && run < GREATEST && (rise > LEAST || rise == 0 || steep))) {
      return rare(y, x);
    }
    double rounded = rise / run * STEPS + ROUNDER;
    long entry = (Double.doubleToRawLongBits(rounded) & 2 * STEPS - 1) * DoubleDouble.BYTES;
    double slope = (rounded - ROUNDER) / STEPS;

    double newRise = rise - slope * shorten(run) - slope * (run - shorten(run));
    double newRun = run + slope * rise;
    double runHead = shorten(newRun);
    double runTail = run - runHead + slope * shorten(rise) + slope * (rise - shorten(rise));
    double inverse = 1 / newRun;
    double t = newRise * inverse;
    double tHead = shorten(t);
    double tTail = (newRise - tHead * runHead - tHead * runTail) * inverse;
    double t2 = t * t;
    double curve = t2 * t * (t2 * 0.2 - 1.0 / 3 + t2 * t2 * (t2 * (1.0 / 9) - 1.0 / 7));

    // The result is some eighths of a turn, plus or minus the angle in the first octant.
    double eighths = steep ? 2 : x < 0 ? 4 : 0;
    double sign = steep == x < 0 ? 1 : -1;
    double head = eighths * EIGHTH_HEAD + sign * DoubleDouble.headAt(TABLE, entry);
    double tail =
        eighths * EIGHTH_TAIL + sign * (DoubleDouble.tailAt(TABLE, entry) + tTail + curve);
    double sum = head + sign * tHead;
    return Arithmetic.withSignOf(sum + (head - sum + sign * tHead + tail), y);
  }

  @TruffleBoundary
  @Pure
  private static double rare(double y, double x) {
    return Arithmetic.withNanOfC(Math.atan2(y, x), y, x);
  }
}
