package dev.perigee.gc.stack;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import java.util.function.LongUnaryOperator;

/**
 * Where a compiled frame that waits at a call or a poll keeps what the collector must update.
 *
 * @param values frame offsets of the words that may be references, each listed once
 * @param derived pairs of frame offsets: a pointer into an object, then that object, which is also
 *     in {@code values}
 */
public record SafepointMap(int[] values, int[] derived) {
  /** Passes each value through {@code relocate} and keeps each pointer's distance to its base. */
  public void update(long frame, LongUnaryOperator relocate) {
    addBases(frame, -1);
    for (int offset : values) {
      store(frame, offset, relocate.applyAsLong(load(frame, offset)));
    }
    addBases(frame, 1);
  }

  private void addBases(long frame, int sign) {
    for (int i = 0; i < derived.length; i += 2) {
      store(frame, derived[i], load(frame, derived[i]) + sign * load(frame, derived[i + 1]));
    }
  }

  private static long load(long frame, int offset) {
    return Memory.loadLong(frame, offset, Region.RAW);
  }

  private static void store(long frame, int offset, long word) {
    Memory.storeLong(frame, offset, word, Region.RAW);
  }
}
