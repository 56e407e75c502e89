package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Strings;

/**
 * A stream's buffer, in Lua's heap so that compiled code can use it without leaving for Java. It is
 * a string that is never finished: four indices, then the data. It holds bytes that were read ahead
 * or bytes still to be written, never both.
 */
final class Buffers {
  static final int CAPACITY = 16 << 10;

  static final int READ_AT = 0;
  static final int READ_END = 8;
  static final int WRITE_AT = 16;

  /** How far {@link #append} may write; 0 while each write needs the stream's attention. */
  static final int WRITE_END = 24;

  static final int DATA = 32;
  static final int END = DATA + CAPACITY;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = ONES << 7;

  private Buffers() {}

  static long create(long vm) {
    // The search for a newline reads whole words.
    long buffer = Strings.allocate(vm, END + Long.BYTES);
    set(buffer, READ_AT, DATA);
    set(buffer, READ_END, DATA);
    set(buffer, WRITE_AT, DATA);
    set(buffer, WRITE_END, 0);
    return buffer;
  }

  static long get(long buffer, long field) {
    return Memory.loadLong(buffer, Header.BODY + field, Regions.BYTES);
  }

  static void set(long buffer, long field, long index) {
    Memory.storeLong(buffer, Header.BODY + field, index, Regions.BYTES);
  }

  static long unread(long buffer) {
    return get(buffer, READ_END) - get(buffer, READ_AT);
  }

  /** How many unread bytes precede a newline; all of them if there is none. */
  static long lineLength(long buffer) {
    long start = get(buffer, READ_AT);
    long end = get(buffer, READ_END);
    for (long at = start; at < end; at += Long.BYTES) {
      long zeroAtNewline = get(buffer, at) ^ ONES * '\n';
      long marks = zeroAtNewline - ONES & ~zeroAtNewline & HIGH_BITS;
      if (marks != 0) {
        long first = Long.SIZE - 1 - Long.numberOfLeadingZeros(marks & -marks) >> 3;
        return Math.min(at + first, end) - start;
      }
    }
    return end - start;
  }

  /** The next line, or nil if its end has not been read yet. */
  static long line(long vm, long buffer, boolean keepsNewline) {
    long length = lineLength(buffer);
    if (length == unread(buffer)) {
      return Word.NIL;
    }
    long start = get(buffer, READ_AT);
    set(buffer, READ_AT, start + length + 1);
    return Strings.substring(vm, buffer, start, start + length + (keepsNewline ? 1 : 0));
  }

  /** The next bytes, or nil if fewer have been read, or none. */
  static long take(long vm, long buffer, long count) {
    if (count < 0 || count > unread(buffer) || unread(buffer) == 0) {
      return Word.NIL;
    }
    long start = get(buffer, READ_AT);
    set(buffer, READ_AT, start + count);
    return Strings.substring(vm, buffer, start, start + count);
  }

  /** Writes the transfer area from an index on, or nothing if a value is wrong or does not fit. */
  static boolean append(long vm, long buffer, long first) {
    long at = get(buffer, WRITE_AT);
    long end = at;
    for (long i = first; i < Transfer.count(vm); i++) {
      if (Word.isFloat(Transfer.get(vm, i))) {
        Transfer.set(vm, i, Formats.bareFloat(vm, Word.asFloat(Transfer.get(vm, i))));
      } else if (!Concatenation.accepts(Transfer.get(vm, i))) {
        return false;
      }
      end += Concatenation.lengthOf(Transfer.get(vm, i));
    }
    if (end > get(buffer, WRITE_END)) {
      return false;
    }
    for (long i = first; i < Transfer.count(vm); i++) {
      at = Concatenation.write(Transfer.get(vm, i), buffer, at);
    }
    set(buffer, WRITE_AT, at);
    return true;
  }
}
