package dev.perigee.lua.lib.string;

/** Turns Lua's positions, which count from 1 or back from the end, into offsets from 0. */
final class Offsets {
  private Offsets() {}

  /** Where a range starts: never negative, but possibly past the end. */
  static long start(long position, long length) {
    if (position > 0) {
      return position - 1;
    }
    return position == 0 ? 0 : Math.max(length + position, 0);
  }

  /** The offset after the last byte of a range, from 0 to the length. */
  static long end(long position, long length) {
    return Math.min(absolute(position, length), length);
  }

  /** The position counted from 1; it is 0 if it lies before the string. */
  static long absolute(long position, long length) {
    return position >= 0 ? position : Math.max(length + position + 1, 0);
  }
}
