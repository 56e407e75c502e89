package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.Strings;

/** Reads the options of a format for {@code string.pack}; its state is in {@link Scratch}. */
final class PackFormat {
  /** A {@link PackFault} has been recorded. */
  static final int FAILED = -1;

  // The items that options stand for.
  static final int SIGNED = 0;
  static final int UNSIGNED = 1;
  static final int FLOAT = 2;
  static final int FIXED_STRING = 3;

  /** Its size is that of the length that comes first. */
  static final int COUNTED_STRING = 4;

  static final int TERMINATED_STRING = 5;

  /** Zeros, if anything, and no value. */
  static final int FILLER = 6;

  /** The most that a size, or a sum of sizes, can be. */
  private static final int MAX_SIZE = Integer.MAX_VALUE;

  private static final int MAX_INTEGER_SIZE = 16;
  private static final int NATIVE_ALIGNMENT = 8;

  private static final int CURSOR = Scratch.STATE;
  private static final int BIG_ENDIAN = CURSOR + Long.BYTES;
  private static final int MAX_ALIGNMENT = BIG_ENDIAN + Long.BYTES;
  private static final int SIZE = MAX_ALIGNMENT + Long.BYTES;
  private static final int PADDING = SIZE + Long.BYTES;

  private PackFormat() {}

  static void start(long vm) {
    Scratch.set(vm, CURSOR, 0);
    Scratch.set(vm, BIG_ENDIAN, 0);
    Scratch.set(vm, MAX_ALIGNMENT, 1);
  }

  /** A zero byte ends the format. */
  static boolean hasNext(long vm, long format) {
    return peek(vm, format) != 0;
  }

  /** The next item, for data that has reached an offset; or {@link #FAILED}. */
  @Helper
  static long next(long vm, long format, long offset) {
    boolean alignsOnly = peek(vm, format) == 'X';
    long item = option(vm, format);
    if (alignsOnly && hasNext(vm, format)) {
      item = option(vm, format);
    }
    if (item == FAILED) {
      return FAILED;
    } else if (alignsOnly && (item == FIXED_STRING || size(vm) == 0)) {
      return PackFault.BAD_ALIGNMENT_OPTION.report(vm, 0);
    }
    long natural = item == FIXED_STRING ? 1 : Math.max(size(vm), 1);
    long mask = Math.min(natural, Scratch.get(vm, MAX_ALIGNMENT)) - 1;
    if ((mask & mask + 1) != 0) {
      return PackFault.BAD_ALIGNMENT.report(vm, 0);
    }
    Scratch.set(vm, PADDING, -offset & mask);
    return alignsOnly ? sized(vm, FILLER, 0) : item;
  }

  /** Of the current item. */
  static long size(long vm) {
    return Scratch.get(vm, SIZE);
  }

  /** How many bytes come before the current item to align it. */
  static long padding(long vm) {
    return Scratch.get(vm, PADDING);
  }

  static boolean isBigEndian(long vm) {
    return Scratch.get(vm, BIG_ENDIAN) != 0;
  }

  /** Of the 64 bits of an integer, how many the current item has no room for. */
  static long spareBits(long vm) {
    return Math.max(Long.BYTES - size(vm), 0) * Byte.SIZE;
  }

  /** The size of what a whole format packs, or {@link #FAILED}. */
  @Helper
  @Pure
  static long totalSize(long vm, long format) {
    long total = 0;
    for (start(vm); hasNext(vm, format); ) {
      long item = next(vm, format, total);
      total += padding(vm) + size(vm);
      if (item == FAILED) {
        return FAILED;
      } else if (item == COUNTED_STRING || item == TERMINATED_STRING) {
        return PackFault.VARIABLE_LENGTH.report(vm, 0);
      } else if (total > MAX_SIZE) {
        return PackFault.TOO_LARGE.report(vm, 0);
      }
    }
    return total;
  }

  private static long peek(long vm, long format) {
    return Strings.byteAt(format, Scratch.get(vm, CURSOR));
  }

  private static long take(long vm, long format) {
    long c = peek(vm, format);
    Scratch.set(vm, CURSOR, Scratch.get(vm, CURSOR) + 1);
    return c;
  }

  @Helper
  private static long option(long vm, long format) {
    int letter = (int) take(vm, format);
    int integer = letter >= 'a' ? SIGNED : UNSIGNED;
    return switch (letter) {
      case 'b', 'B' -> sized(vm, integer, Byte.BYTES);
      case 'h', 'H' -> sized(vm, integer, Short.BYTES);
      case 'i', 'I' -> withIntegerSize(vm, format, integer, Integer.BYTES);
      case 'l', 'L', 'j', 'J', 'T' -> sized(vm, integer, Long.BYTES);
      case 'f' -> sized(vm, FLOAT, Float.BYTES);
      case 'd', 'n' -> sized(vm, FLOAT, Double.BYTES);
      case 's' -> withIntegerSize(vm, format, COUNTED_STRING, Long.BYTES);
      case 'z' -> sized(vm, TERMINATED_STRING, 0);
      case 'c' ->
          Directive.isDigit(peek(vm, format))
              ? sized(vm, FIXED_STRING, number(vm, format))
              : PackFault.MISSING_SIZE.report(vm, 0);
      case 'x' -> sized(vm, FILLER, 1);
      case 'X', ' ' -> sized(vm, FILLER, 0);
      case '<', '>', '=' -> {
        Scratch.set(vm, BIG_ENDIAN, letter == '>' ? 1 : 0);
        yield sized(vm, FILLER, 0);
      }
      case '!' -> {
        long item = withIntegerSize(vm, format, FILLER, NATIVE_ALIGNMENT);
        Scratch.set(vm, MAX_ALIGNMENT, size(vm));
        yield sized(vm, item, 0);
      }
      default -> PackFault.BAD_OPTION.report(vm, letter);
    };
  }

  private static long sized(long vm, long item, long size) {
    Scratch.set(vm, SIZE, size);
    return item;
  }

  private static long withIntegerSize(long vm, long format, long item, long otherwise) {
    long size = Directive.isDigit(peek(vm, format)) ? number(vm, format) : otherwise;
    return Word.below(size - 1, MAX_INTEGER_SIZE)
        ? sized(vm, item, size)
        : PackFault.BAD_SIZE.report(vm, size);
  }

  /** Leaves any digit that might overflow, to be refused as an option. */
  private static long number(long vm, long format) {
    long value = 0;
    while (Directive.isDigit(peek(vm, format)) && value <= (MAX_SIZE - 9) / 10) {
      value = value * 10 + take(vm, format) - '0';
    }
    return value;
  }
}
