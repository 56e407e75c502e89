package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.Strings;

/** Finds bytes that stand for themselves. */
final class PlainSearch {
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long TOP_BITS = 0x80 * EACH_BYTE;

  /** The special characters below 64, and from 64 to 127, as bits. */
  private static final long LOW_SPECIALS =
      1L << '$' | 1L << '%' | 1L << '(' | 1L << '*' | 1L << '+' | 1L << '-' | 1L << '.' | 1L << '?';

  private static final long HIGH_SPECIALS = 1L << '[' - 64 | 1L << '^' - 64;

  /** So many bytes are scanned in vain before a crossing to Java is likely to pay. */
  private static final int PROLOGUE = 2048;

  private static final int BLOCK = 2048;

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
      long zeros = marks(string, firsts, seconds, distance, at) & TOP_BITS;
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

  /** Sets the top bit of each byte where a pair starts. Borrows can mark later bytes wrongly. */
  private static long marks(long string, long firsts, long seconds, long distance, long at) {
    long differences =
        Strings.wordAt(string, at) ^ firsts | Strings.wordAt(string, at + distance) ^ seconds;
    return differences - EACH_BYTE & ~differences;
  }

  /** The same as {@link #indexOfPair}, but faster if the pair is far away. */
  private static long indexOfRarePair(
      long string, long first, long second, long distance, long from, long to) {
    long stop = to - from < PROLOGUE + BLOCK ? to : from + PROLOGUE;
    long at = indexOfPair(string, first, second, distance, from, stop);
    if (at < stop || stop == to) {
      return at;
    }
    Control.unlikely();
    at = skipBlocks(string, first * EACH_BYTE, second * EACH_BYTE, distance, at, to);
    return indexOfPair(string, first, second, distance, at, to);
  }

  /** Passes the blocks that hold no pair, in a range of at least one. The last may overlap. */
  @TruffleBoundary
  @Pure
  private static long skipBlocks(
      long string, long firsts, long seconds, long distance, long from, long to) {
    for (long at = from; at < to; at += BLOCK) {
      if (blockHasPair(string, firsts, seconds, distance, Math.min(at, to - BLOCK))) {
        return at;
      }
    }
    return to;
  }

  /** The loop has no exit, so that HotSpot vectorizes it. Helpers are never vectorized. */
  private static boolean blockHasPair(
      long string, long firsts, long seconds, long distance, long start) {
    long marks = 0;
    for (int i = 0; i < BLOCK / Long.BYTES; i++) {
      marks |= marks(string, firsts, seconds, distance, start + (long) i * Long.BYTES);
    }
    return (marks & TOP_BITS) != 0;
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
      at = indexOfRarePair(subject, first, last, length - 1, at, limit);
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
