package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.Strings;

/**
 * One directive of a format string, such as {@code %-5.2f}, packed in a long: a byte each for its
 * conversion, flags, width and precision, and then its length after the '%'.
 */
final class Directive {
  static final int LEFT = 1;
  static final int PLUS = 2;
  static final int SPACE = 4;
  static final int ALTERNATE = 8;
  static final int ZEROS = 16;
  static final int PRECISION = 32;

  /** The modifiers are out of order, or a number has more than two digits. */
  private static final int MALFORMED = 64;

  private static final int MAX_LENGTH = 21;

  private Directive() {}

  /** Reads the directive whose '%' comes just before this offset. */
  @Helper
  @Pure
  static long parse(long format, long from) {
    if (Strings.byteAt(format, from) > '9') {
      return Strings.byteAt(format, from) | 1L << 32;
    }
    long at = from;
    long flags = 0;
    for (; flagOf(Strings.byteAt(format, at)) != 0; at++) {
      flags |= flagOf(Strings.byteAt(format, at));
    }
    long width = 0;
    for (long end = at + 2; at < end && isDigit(Strings.byteAt(format, at)); at++) {
      width = width * 10 + Strings.byteAt(format, at) - '0';
    }
    long precision = 0;
    if (Strings.byteAt(format, at) == '.') {
      flags |= PRECISION;
      for (long end = ++at + 2; at < end && isDigit(Strings.byteAt(format, at)); at++) {
        precision = precision * 10 + Strings.byteAt(format, at) - '0';
      }
    }
    for (; isModifier(Strings.byteAt(format, at)); at++) {
      flags |= MALFORMED;
    }
    return Strings.byteAt(format, at)
        | flags << 8
        | width << 16
        | precision << 24
        | at + 1 - from << 32;
  }

  static boolean isDigit(long c) {
    return Word.below(c - '0', 10);
  }

  private static boolean isModifier(long c) {
    return c <= '9' && (isDigit(c) || c == '.' || flagOf(c) != 0);
  }

  private static long flagOf(long c) {
    if (c > '0') {
      return 0;
    }
    return switch ((int) c) {
      case '-' -> LEFT;
      case '+' -> PLUS;
      case ' ' -> SPACE;
      case '#' -> ALTERNATE;
      case '0' -> ZEROS;
      default -> 0;
    };
  }

  /** Zero if the format ends first. */
  static int conversion(long directive) {
    return (int) directive & 0xFF;
  }

  static boolean has(long directive, int flags) {
    return (directive >>> 8 & flags) != 0;
  }

  static long without(long directive, int flags) {
    return directive & ~((long) flags << 8);
  }

  static long width(long directive) {
    return directive >>> 16 & 0xFF;
  }

  static long precision(long directive, long otherwise) {
    return has(directive, PRECISION) ? directive >>> 24 & 0xFF : otherwise;
  }

  static long length(long directive) {
    return directive >>> 32;
  }

  static boolean isBare(long directive) {
    return length(directive) == 1;
  }

  static boolean isTooLong(long directive) {
    return length(directive) > MAX_LENGTH;
  }

  /** Whether it is well formed, and has no modifier but these and a width. */
  static boolean hasOnly(long directive, int flags) {
    return !has(directive, ~flags & 0xFF);
  }
}
