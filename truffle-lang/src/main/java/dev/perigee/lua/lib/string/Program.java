package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.lua.heap.Regions;

/**
 * A compiled pattern: a heap object that Lua never sees, with some fields and then a row of items.
 * A pattern has no alternatives, so the number and the state of each capture are known at each
 * item.
 *
 * <p>An item is a word, with its operation, two operands and the offset of the item before it. From
 * {@link #ONE_OF} on, a {@link ByteSet} follows. From {@link #OPTIONAL} on, so does the set of the
 * bytes with which the rest of the pattern could start; only before those, and at the end of the
 * subject, is the rest worth trying.
 */
final class Program {
  /** The pattern has matched. */
  static final int ACCEPT = 0;

  /** The operands are the two halves of the code of a {@link PatternFault}, inverted. */
  static final int FAULT = 1;

  static final int BYTE = 2;
  static final int OPEN = 3;
  static final int CLOSE = 4;
  static final int POSITION = 5;
  static final int BACK_REFERENCE = 6;
  static final int BALANCE = 7;
  static final int AT_END = 8;
  static final int ONE_OF = 9;
  static final int FRONTIER = 10;
  static final int OPTIONAL = 11;

  /** '*' or '+'. The first operand is the least count, and the second has the flags. */
  static final int GREEDY = 12;

  static final int LAZY = 13;

  /** A flag: the set has every byte. */
  static final int UNIVERSAL = 1;

  /** A flag: the rest cannot start with a byte of the set, so giving one back is of no use. */
  static final int POSSESSIVE = 2;

  /** Field: 1 if a match must start where the search does. */
  static final int ANCHORED = Header.BODY;

  static final int CAPTURE_COUNT = ANCHORED + Integer.BYTES;

  /** Field: a bit for each capture that is never closed. */
  static final int UNFINISHED = CAPTURE_COUNT + Integer.BYTES;

  /**
   * Field: a set, or 0. If no match starts at an offset, none starts in the run of the set's bytes
   * there, because the pattern starts by repeating them and has tried every end of that run.
   */
  static final int LEADING_RUN = UNFINISHED + Integer.BYTES;

  /** The set of bytes with which a match could start. */
  static final int FIRST_BYTES = LEADING_RUN + Integer.BYTES;

  static final int ITEMS = FIRST_BYTES + ByteSet.BYTES;

  static final int SMALL_ITEM = Long.BYTES;
  static final int SET_ITEM = SMALL_ITEM + ByteSet.BYTES;
  static final int REPEATED_ITEM = SET_ITEM + ByteSet.BYTES;

  private Program() {}

  static long field(long program, int field) {
    return Memory.loadInt(program, field, Regions.BYTES);
  }

  static void setField(long program, int field, long value) {
    Memory.storeInt(program, field, value, Regions.BYTES);
  }

  static long item(int operation, long first, long second) {
    return operation | first << 8 | second << 16;
  }

  static long itemAt(long program, long offset) {
    return Memory.loadLong(program, offset, Regions.BYTES);
  }

  static void setItem(long program, long offset, long item) {
    Memory.storeLong(program, offset, item, Regions.BYTES);
  }

  static int operation(long item) {
    return (int) item & 0xFF;
  }

  static long first(long item) {
    return item >>> 8 & 0xFF;
  }

  static long second(long item) {
    return item >>> 16 & 0xFF;
  }

  static long faultItem(long code) {
    return FAULT | ~code << 8;
  }

  static long faultCode(long item) {
    return ~(item >>> 8 & 0xFFFF);
  }

  static long linked(long item, long previous) {
    return item | previous << 32;
  }

  /** Zero for the first item. */
  static long previous(long item) {
    return item >>> 32;
  }

  static long size(long item) {
    int operation = operation(item);
    return operation < ONE_OF ? SMALL_ITEM : operation < OPTIONAL ? SET_ITEM : REPEATED_ITEM;
  }

  static long setOf(long offset) {
    return offset + SMALL_ITEM;
  }

  static long followersOf(long offset) {
    return offset + SET_ITEM;
  }
}
