package dev.perigee.lua.lib.string;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Strings;

/** Reads the options of a format for {@code string.pack}, one at a time. */
final class PackFormat {
  /** The most that a size, or a sum of sizes, can be. */
  static final int MAX_SIZE = Integer.MAX_VALUE;

  private static final int MAX_INTEGER_SIZE = 16;
  private static final int NATIVE_ALIGNMENT = 8;

  private final Call call;
  private final long format;
  private long at;
  private boolean littleEndian = true;
  private int maxAlignment = 1;
  private int size;
  private int padding;

  /** What an option stands for. */
  enum Item {
    SIGNED,
    UNSIGNED,
    FLOAT,
    FIXED_STRING,
    /** Its size is that of the length that comes first. */
    COUNTED_STRING,
    TERMINATED_STRING,
    /** Zeros, if anything, and no value. */
    FILLER
  }

  /** For the format in the first argument. No Lua may run while it is in use. */
  PackFormat(Call call) {
    this.call = call;
    format = call.string(0);
  }

  /** A zero byte ends the format. */
  boolean hasNext() {
    return peek() != 0;
  }

  /** The next item, for data that has reached an offset. */
  Item next(long offset) {
    boolean alignsOnly = peek() == 'X';
    Item item = option();
    int alignment = item == Item.FIXED_STRING ? 1 : size;
    if (alignsOnly) {
      if (!hasNext() || option() == Item.FIXED_STRING || size == 0) {
        throw call.badArgument(0, "invalid next option for option 'X'");
      }
      alignment = size;
      size = 0;
    }
    alignment = Math.clamp(alignment, 1, maxAlignment);
    if (Integer.bitCount(alignment) != 1) {
      throw call.badArgument(0, "format asks for alignment not power of 2");
    }
    padding = (int) -offset & alignment - 1;
    return item;
  }

  /** Of the current item. */
  int size() {
    return size;
  }

  /** How many bytes come before the current item to align it. */
  int padding() {
    return padding;
  }

  /** Where the current item keeps the byte of a significance, 0 being the lowest. */
  int placeOf(int significance) {
    return littleEndian ? significance : size - 1 - significance;
  }

  private int peek() {
    return (int) Strings.byteAt(format, at);
  }

  private Item option() {
    int letter = peek();
    at++;
    Item integer = letter >= 'a' ? Item.SIGNED : Item.UNSIGNED;
    return switch (letter) {
      case 'b', 'B' -> sized(integer, Byte.BYTES);
      case 'h', 'H' -> sized(integer, Short.BYTES);
      case 'i', 'I' -> sized(integer, integerSize(Integer.BYTES));
      case 'l', 'L', 'j', 'J', 'T' -> sized(integer, Long.BYTES);
      case 'f' -> sized(Item.FLOAT, Float.BYTES);
      case 'd', 'n' -> sized(Item.FLOAT, Double.BYTES);
      case 's' -> sized(Item.COUNTED_STRING, integerSize(Long.BYTES));
      case 'z' -> sized(Item.TERMINATED_STRING, 0);
      case 'c' -> {
        if (!Directive.isDigit(peek())) {
          throw call.error("missing size for format option 'c'");
        }
        yield sized(Item.FIXED_STRING, number());
      }
      case 'x' -> sized(Item.FILLER, 1);
      case 'X', ' ' -> sized(Item.FILLER, 0);
      case '<', '>', '=' -> {
        littleEndian = letter != '>';
        yield sized(Item.FILLER, 0);
      }
      case '!' -> {
        maxAlignment = integerSize(NATIVE_ALIGNMENT);
        yield sized(Item.FILLER, 0);
      }
      default -> throw call.error("invalid format option '" + (char) letter + "'");
    };
  }

  private Item sized(Item item, int bytes) {
    size = bytes;
    return item;
  }

  private int integerSize(int otherwise) {
    int bytes = Directive.isDigit(peek()) ? number() : otherwise;
    if (bytes < 1 || bytes > MAX_INTEGER_SIZE) {
      throw call.error("integral size (" + bytes + ") out of limits [1," + MAX_INTEGER_SIZE + "]");
    }
    return bytes;
  }

  /** Leaves any digit that might overflow, to be refused as an option. */
  private int number() {
    int value = 0;
    for (; Directive.isDigit(peek()) && value <= (MAX_SIZE - 9) / 10; at++) {
      value = value * 10 + peek() - '0';
    }
    return value;
  }
}
