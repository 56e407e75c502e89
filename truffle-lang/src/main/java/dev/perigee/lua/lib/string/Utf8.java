package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.parser.Utf8Encoding;

/**
 * UTF-8 in raw strings, with sequences of up to six bytes. A scan relies on the zero byte after a
 * string, which continues nothing.
 */
final class Utf8 {
  static final long MAX_CODE = 0x7FFF_FFFF;
  static final long INVALID = -1;

  private static final int MAX_UNICODE = 0x10_FFFF;
  private static final int FIRST_SURROGATE = 0xD800;
  private static final int SURROGATES = 0x800;
  private static final int MAX_SIZE = 6;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private Utf8() {}

  static boolean isContinuation(long string, long at) {
    return (Strings.byteAt(string, at) & 0xC0) == 0x80;
  }

  /** The code at an offset, or {@link #INVALID}. Only {@code lax} admits what is not Unicode. */
  static long decode(long string, long at, boolean lax) {
    long lead = Strings.byteAt(string, at);
    return lead < 0x80 ? lead : decodeSequence(string, at, lax);
  }

  @Helper
  @Pure
  private static long decodeSequence(long string, long at, boolean lax) {
    long lead = Strings.byteAt(string, at);
    long size = Long.numberOfLeadingZeros(~(lead << Long.SIZE - Byte.SIZE));
    if (size < 2 || size > MAX_SIZE) {
      return INVALID;
    }
    long code = lead & 0x7FL >> size;
    for (long i = 1; i < size; i++) {
      if (!isContinuation(string, at + i)) {
        return INVALID;
      }
      code = code << 6 | Strings.byteAt(string, at + i) & 0x3F;
    }
    boolean unicode = code <= MAX_UNICODE && !Word.below(code - FIRST_SURROGATE, SURROGATES);
    return Utf8Encoding.sizeOf(code) == size && (lax || unicode) ? code : INVALID;
  }

  /** The string of the codes in the transfer area, or nil if one of them is no code. */
  @Helper
  @Pure
  @ReturnsWord
  static long encodeList(long vm) {
    long count = Transfer.count(vm);
    long buffer = Buffer.create(vm, count * MAX_SIZE);
    for (long i = 0; i < count; i++) {
      long number = StringNode.integral(vm, Transfer.get(vm, i));
      if (number == Word.NIL || Word.below(MAX_CODE, Conversions.toInteger(number))) {
        return Word.NIL;
      }
      long code = Conversions.toInteger(number);
      for (long at = 0; at < Utf8Encoding.sizeOf(code); at++) {
        Buffer.put(buffer, Utf8Encoding.byteAt(code, at));
      }
    }
    return Buffer.toLuaString(vm, buffer);
  }

  /** How many characters start in a range, or else the inverted offset of the first invalid one. */
  @Helper
  @Pure
  static long count(long string, long from, long to, boolean lax) {
    long count = 0;
    for (long at = from; at < to; ) {
      if (at + Long.BYTES <= to && (Strings.wordAt(string, at) & HIGH_BITS) == 0) {
        at += Long.BYTES;
        count += Long.BYTES;
        continue;
      }
      long code = decode(string, at, lax);
      if (code == INVALID) {
        return ~at;
      }
      at += Utf8Encoding.sizeOf(code);
      count++;
    }
    return count;
  }

  /** Makes the list of the codes that start in a range, all of which are valid. */
  @Helper
  static void decodeToList(long vm, long string, long from, long to) {
    long count = 0;
    for (long at = from; at < to; count++) {
      long code = decode(string, at, true);
      Transfer.set(vm, count, Word.ofSmallInteger(code));
      at += Utf8Encoding.sizeOf(code);
    }
    Transfer.setCount(vm, count);
  }

  /** The first offset from this one on that is not inside a character. */
  static long skipContinuations(long string, long from) {
    long at = from;
    while (isContinuation(string, at)) {
      at++;
    }
    return at;
  }

  /** Where the character that has the byte at an offset starts. */
  static long startOf(long string, long from) {
    long at = from;
    while (at > 0 && isContinuation(string, at)) {
      at--;
    }
    return at;
  }

  /** The offset so many characters on, or back, from another; or {@link #INVALID}. */
  @Helper
  @Pure
  static long move(long string, long from, long characters) {
    long at = startOf(string, from);
    long remaining = characters;
    for (; remaining < 0 && at > 0; remaining++) {
      at = startOf(string, at - 1);
    }
    for (; remaining > 0 && at < Strings.length(string); remaining--) {
      at = skipContinuations(string, at + 1);
    }
    return remaining == 0 ? at : INVALID;
  }
}
