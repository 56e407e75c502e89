package dev.perigee.lua.lib.string;

/**
 * The outcome of a search in one long: two offsets, or {@link #NONE}, or below that the code of a
 * {@link PatternFault}.
 */
final class Match {
  static final long NONE = -1;

  private Match() {}

  static long of(long start, long end) {
    return start << 32 | end;
  }

  static boolean isFault(long match) {
    return match < NONE;
  }

  static long start(long match) {
    return match >>> 32;
  }

  static long end(long match) {
    return match & 0xFFFF_FFFFL;
  }
}
