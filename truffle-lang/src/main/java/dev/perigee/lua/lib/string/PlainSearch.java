package dev.perigee.lua.lib.string;

import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.Strings;

/** Finds bytes that stand for themselves. */
final class PlainSearch {
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  /** The special characters below 64, and from 64 to 127, as bits. */
  private static final long LOW_SPECIALS =
      1L << '$' | 1L << '%' | 1L << '(' | 1L << '*' | 1L << '+' | 1L << '-' | 1L << '.' | 1L << '?';

  private static final long HIGH_SPECIALS = 1L << '[' - 64 | 1L << '^' - 64;

  private PlainSearch() {}

  /** Whether {@code string.find} takes this for a pattern. */
  @Helper
  @Pure
  static boolean hasSpecials(long pattern) {
    long length = Strings.length(pattern);
    for (long i = 0; i < length; i++) {
      long c = Strings.byteAt(pattern, i);
      if (c < 128 && ((c < 64 ? LOW_SPECIALS : HIGH_SPECIALS) >>> c & 1) != 0) {
        return true;
      }
    }
    return false;
  }

  /** The first offset of a byte within a range, or the end of the range. */
  @Helper
  @Pure
  static long indexOfByte(long string, long value, long from, long to) {
    return indexOfPair(string, value, value, 0, from, to);
  }

  /** The same for a byte that has a certain other one at a distance after it. */
  private static long indexOfPair(
      long string, long first, long second, long distance, long from, long to) {
    long firsts = first * EACH_BYTE;
    long seconds = second * EACH_BYTE;
    long at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long differences =
          Strings.wordAt(string, at) ^ firsts | Strings.wordAt(string, at + distance) ^ seconds;
      // Borrows can mark bytes wrongly, but only above one that is zero.
      long zeros = differences - EACH_BYTE & ~differences & 0x80 * EACH_BYTE;
      if (zeros != 0) {
        return at + (Long.SIZE - 1 - Long.numberOfLeadingZeros(zeros & -zeros) >> 3);
      }
    }
    while (at < to
        && (Strings.byteAt(string, at) != first
            || Strings.byteAt(string, at + distance) != second)) {
      at++;
    }
    return at;
  }

  /** How many bytes, up to a count, agree at the start of two ranges. */
  static long sharedLength(long a, long fromA, long b, long fromB, long count) {
    long i = 0;
    while (i + Long.BYTES <= count
        && Strings.wordAt(a, fromA + i) == Strings.wordAt(b, fromB + i)) {
      i += Long.BYTES;
    }
    while (i < count && Strings.byteAt(a, fromA + i) == Strings.byteAt(b, fromB + i)) {
      i++;
    }
    return i;
  }

  /** The first {@link Match} from an offset on. */
  @Helper
  @Pure
  static long find(long vm, long subject, long text, long from) {
    long length = Strings.length(text);
    long limit = Strings.length(subject) - length + 1;
    if (length == 0) {
      return from < limit ? Match.of(from, from) : Match.NONE;
    }
    long first = Strings.byteAt(text, 0);
    long last = Strings.byteAt(text, length - 1);
    for (long at = from; ; at++) {
      at = indexOfPair(subject, first, last, length - 1, at, limit);
      if (at >= limit) {
        return Match.NONE;
      }
      long shared = sharedLength(subject, at, text, 0, length);
      if (shared == length) {
        return Match.of(at, at + length);
      }
      Progress.add(vm, shared);
    }
  }
}
