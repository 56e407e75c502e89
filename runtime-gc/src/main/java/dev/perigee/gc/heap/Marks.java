package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Word;
import java.util.Arrays;

/**
 * The marks of a major collection, and the new addresses that follow from them.
 *
 * <p>Old space has a bit for each word. Marking an object sets its first; scanning it sets the
 * rest. An object's new address is then that of its block of 64 words plus the live words before it
 * in the block, so nothing is stored in objects and they can move before their referrers are
 * updated.
 */
final class Marks {
  private static final int BLOCK_SHIFT = 9;

  private final LargeSpace large;

  /** For each block, its bits and then its new address: one cache line serves both. */
  private long[] table = new long[0];

  private int tableSize;
  private long start;
  private long end;

  /** Objects below this stay where they are. */
  private long firstMoved;

  Marks(LargeSpace large) {
    this.large = large;
  }

  void reset(Space old) {
    start = old.start;
    end = old.top;
    tableSize = indexOf(end) + 2;
    if (tableSize > table.length || tableSize < table.length / 8) {
      table = new long[tableSize + tableSize / 4];
    } else {
      Arrays.fill(table, 0, tableSize, 0);
    }
    large.clearMarks();
  }

  /** Whether a word refers to an object that is not known to be live. */
  boolean isUnmarked(long word) {
    return Layout.isObject(word) && !(word < start ? large.isMarked(word) : isSet(word));
  }

  void mark(long object) {
    if (object < start) {
      large.mark(object);
    } else {
      table[indexOf(object)] |= bitOf(object);
    }
  }

  boolean isScanned(long object) {
    return object < start ? large.isScanned(object) : isSet(object + Long.BYTES);
  }

  void markScanned(long object, long size) {
    if (object < start) {
      large.markScanned(object);
      return;
    }
    long lastWord = object + size - Long.BYTES;
    int last = indexOf(lastWord);
    long bits = -bitOf(object);
    for (int index = indexOf(object); index != last; index += 2) {
      table[index] |= bits;
      bits = -1;
    }
    table[last] |= bits & (bitOf(lastWord) << 1) - 1;
  }

  /** Lays the live objects out from {@code destination} on, in order, and returns their end. */
  long plan(long destination) {
    long next = destination;
    for (int index = 0; index < tableSize; index += 2) {
      table[index + 1] = next;
      next += (long) Long.bitCount(table[index]) * Long.BYTES;
    }
    firstMoved = start;
    if (destination == start) {
      int index = 0;
      while (table[index] == -1) {
        index += 2;
      }
      firstMoved = addressOf(index, ~table[index]);
    }
    return next;
  }

  /** Takes any word but a reference to a dead object. */
  long relocate(long word) {
    if (word < firstMoved || !Word.isReference(word)) {
      return word;
    }
    int index = indexOf(word);
    return table[index + 1] + (long) Long.bitCount(table[index] & bitOf(word) - 1) * Long.BYTES;
  }

  /** The first live word of old space at or after an address, or else the end of old space. */
  long nextLive(long address) {
    // Neighbours tend to live together, and a predicted branch is cheaper than the search.
    if (isSet(address)) {
      return address;
    }
    int index = indexOf(address);
    long bits = table[index] & -bitOf(address);
    while (bits == 0) {
      index += 2;
      if (index == tableSize) {
        return end;
      }
      bits = table[index];
    }
    return addressOf(index, bits);
  }

  private boolean isSet(long address) {
    return (table[indexOf(address)] & bitOf(address)) != 0;
  }

  private int indexOf(long address) {
    return (int) (address - start >>> BLOCK_SHIFT) * 2;
  }

  private long addressOf(int index, long bits) {
    return start + ((long) index / 2 << BLOCK_SHIFT) + Long.numberOfTrailingZeros(bits) * 8L;
  }

  /** A shift takes its distance modulo 64, and old space starts on a block. */
  private static long bitOf(long address) {
    return 1L << (address >>> 3);
  }
}
