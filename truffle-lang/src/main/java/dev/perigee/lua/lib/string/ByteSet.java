package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Memory;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.Regions;

/** Sets of bytes, as 256 bits at an offset in a {@link Program}. */
final class ByteSet {
  static final int BYTES = 32;

  // The classes of the C locale, as their bits for the bytes below 64 or from 64 to 127.
  private static final long DIGITS = 0x3FFL << '0';
  private static final long SPACES = 0x1FL << '\t' | 1L << ' ';
  private static final long LOW_CONTROLS = (1L << ' ') - 1;
  private static final long LOW_GRAPHICS = -1L << '!';
  private static final long UPPER = 0x3FF_FFFFL << 'A' - 64;
  private static final long LOWER = 0x3FF_FFFFL << 'a' - 64;
  private static final long HEX_LETTERS = 0x3FL << 'A' - 64 | 0x3FL << 'a' - 64;
  private static final long DELETE = 1L << 127 - 64;

  private ByteSet() {}

  private static long word(long program, long offset) {
    return Memory.loadLong(program, offset, Regions.BYTES);
  }

  private static void setWord(long program, long offset, long bits) {
    Memory.storeLong(program, offset, bits, Regions.BYTES);
  }

  private static void addWord(long program, long offset, long bits) {
    setWord(program, offset, word(program, offset) | bits);
  }

  static boolean contains(long program, long set, long value) {
    return (word(program, set + (value >>> 6) * Long.BYTES) >>> value & 1) != 0;
  }

  @Helper
  static void fill(long program, long set, boolean full) {
    for (long i = 0; i < BYTES; i += Long.BYTES) {
      setWord(program, set + i, full ? -1 : 0);
    }
  }

  static void add(long program, long set, long value) {
    addWord(program, set + (value >>> 6) * Long.BYTES, 1L << value);
  }

  @Helper
  static void addAll(long program, long set, long other) {
    for (long i = 0; i < BYTES; i += Long.BYTES) {
      addWord(program, set + i, word(program, other + i));
    }
  }

  static void invert(long program, long set) {
    for (long i = 0; i < BYTES; i += Long.BYTES) {
      setWord(program, set + i, ~word(program, set + i));
    }
  }

  static boolean areDisjoint(long program, long set, long other) {
    long shared = 0;
    for (long i = 0; i < BYTES; i += Long.BYTES) {
      shared |= word(program, set + i) & word(program, other + i);
    }
    return shared == 0;
  }

  /** Whether a '%' before this byte makes a class of it, and not just the byte itself. */
  @Helper
  @Pure
  static boolean namesClass(long c) {
    return (lowBits(c) | highBits(c)) != 0;
  }

  /** Adds what a '%' and this byte stand for. A capital letter names the complement. */
  @Helper
  static void addEscape(long program, long set, long c) {
    if (!namesClass(c)) {
      add(program, set, c);
      return;
    }
    long flip = c < 'a' ? -1 : 0;
    addWord(program, set, lowBits(c) ^ flip);
    addWord(program, set + Long.BYTES, highBits(c) ^ flip);
    addWord(program, set + 2 * Long.BYTES, flip);
    addWord(program, set + 3 * Long.BYTES, flip);
  }

  private static long lowBits(long letter) {
    return switch ((int) letter | ' ') {
      case 'c' -> LOW_CONTROLS;
      case 'd', 'w', 'x' -> DIGITS;
      case 'g' -> LOW_GRAPHICS;
      case 'p' -> LOW_GRAPHICS & ~DIGITS;
      case 's' -> SPACES;
      case 'z' -> 1;
      default -> 0;
    };
  }

  private static long highBits(long letter) {
    return switch ((int) letter | ' ') {
      case 'a', 'w' -> UPPER | LOWER;
      case 'c' -> DELETE;
      case 'g' -> ~DELETE;
      case 'l' -> LOWER;
      case 'p' -> ~(UPPER | LOWER | DELETE);
      case 'u' -> UPPER;
      case 'x' -> HEX_LETTERS;
      default -> 0;
    };
  }
}
