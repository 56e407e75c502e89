package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.GuestStack;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import java.util.function.LongUnaryOperator;

/**
 * A weak set of interned strings in raw memory. There is one for young strings and one for old, so
 * that a minor collection visits only the young. An entry is an address under 16 bits of its hash;
 * a table is at most half full and is probed linearly.
 */
final class StringTable {
  static final int FIELD_BYTES = 24;

  private static final int ENTRIES = 0;
  private static final int MASK = 8;
  private static final int COUNT = 16;
  private static final long ADDRESS = (1L << 48) - 1;
  private static final int MIN_CAPACITY = 1024;

  /** Up to here a table is at most a quarter full, which spares most mispredicted probes. */
  private static final int SPARSE_CAPACITY = 1 << 16;

  private final Heap heap;
  private final long vm;
  private final int fields;
  private GuestStack block;

  /** How many strings {@link #gather} or {@link #update} has left at the start of the block. */
  private long survivors;

  /** Whether a collection has begun, so that the block is such a list and no table. */
  private boolean listed;

  StringTable(Heap heap, int fields) {
    this.heap = heap;
    this.vm = heap.vm();
    this.fields = fields;
    block = heap.newTable(MIN_CAPACITY * Long.BYTES);
    clear();
  }

  /** The interned string with the candidate's bytes, which is the candidate if there was none. */
  @Helper
  @Pure
  @ReturnsWord
  static long intern(long vm, long candidate) {
    long hash = Strings.computeHash(vm, candidate);
    long known = find(vm, Roots.OLD_STRINGS, candidate, hash);
    if (known == Word.NONE) {
      known = find(vm, Roots.YOUNG_STRINGS, candidate, hash);
    }
    if (known != Word.NONE) {
      return known;
    }
    if (insert(vm, Roots.YOUNG_STRINGS, candidate, hash)) {
      growYoung(vm);
    }
    return candidate;
  }

  private static long find(long vm, int fields, long candidate, long hash) {
    long entries = field(vm, fields + ENTRIES);
    long mask = field(vm, fields + MASK);
    for (long i = hash & mask; ; i = i + 1 & mask) {
      long entry = Memory.loadLong(entries, i * Long.BYTES, Regions.LOOKUP);
      if (entry == 0) {
        return Word.NONE;
      } else if (entry >>> 48 == hash >>> 16 && Strings.sameBytes(entry & ADDRESS, candidate)) {
        return entry & ADDRESS;
      }
    }
  }

  /** Returns whether the table must now grow. */
  private static boolean insert(long vm, int fields, long string, long hash) {
    long entries = field(vm, fields + ENTRIES);
    long mask = field(vm, fields + MASK);
    long i = hash & mask;
    while (Memory.loadLong(entries, i * Long.BYTES, Regions.LOOKUP) != 0) {
      i = i + 1 & mask;
    }
    Memory.storeLong(entries, i * Long.BYTES, hash >>> 16 << 48 | string, Regions.LOOKUP);
    long count = field(vm, fields + COUNT) + 1;
    Memory.storeLong(vm, fields + COUNT, count, Regions.LOOKUP);
    return count * (mask < SPARSE_CAPACITY ? 4 : 2) > mask;
  }

  private static long field(long vm, int offset) {
    return Memory.loadLong(vm, offset, Regions.LOOKUP);
  }

  @TruffleBoundary
  private static void growYoung(long vm) {
    ObjectSpace.of(vm).youngStrings().grow();
  }

  private void grow() {
    gather();
    rebuild(capacity() * 2, this);
  }

  private long capacity() {
    return field(vm, fields + MASK) + 1;
  }

  /** Moves the strings to the start of the block, with no branch on which entries are empty. */
  private void gather() {
    long base = block.base();
    long end = capacity() * Long.BYTES;
    long kept = 0;
    for (long at = 0; at < end; at += Long.BYTES) {
      long string = Memory.loadLong(base, at, Regions.LOOKUP) & ADDRESS;
      Memory.storeLong(base, kept, string, Regions.LOOKUP);
      kept += -string >>> 63 << 3;
    }
    survivors = kept / Long.BYTES;
  }

  /** During a collection: keeps only a list of the survivors. Needs {@link #repair}. */
  void update(LongUnaryOperator survivor) {
    if (field(vm, fields + COUNT) == 0) {
      survivors = 0;
      return;
    } else if (!listed) {
      gather();
    }
    listed = true;
    long kept = 0;
    for (long i = 0; i < survivors; i++) {
      long string =
          survivor.applyAsLong(Memory.loadLong(block.base(), i * Long.BYTES, Regions.LOOKUP));
      if (string != Word.NONE) {
        Memory.storeLong(block.base(), kept++ * Long.BYTES, string, Regions.LOOKUP);
      }
    }
    survivors = kept;
  }

  /**
   * After a collection: places the survivors again, the promoted ones in {@code old}. A full
   * collection gives back all the spare room at once, so that the next one finds the same size.
   */
  void repair(StringTable old, boolean full) {
    long count = field(vm, fields + COUNT);
    if (count > 0 || full && capacity() > MIN_CAPACITY) {
      long gradual = count * 16 < capacity() ? capacity() / 2 : capacity();
      long snug = Math.min(capacity(), Long.highestOneBit(survivors) * 8);
      rebuild(Math.max(MIN_CAPACITY, full ? snug : gradual), old);
    }
  }

  /** Keeps the block if it can, since fresh pages cost more than clearing. */
  private void rebuild(long capacity, StringTable old) {
    long bytes = survivors * Long.BYTES;
    GuestStack list = block;
    if (capacity == capacity()) {
      list = heap.newTable(Math.toIntExact(bytes));
      Memory.copy(block.base(), list.base(), bytes);
    } else {
      block = heap.newTable(Math.toIntExact(capacity * Long.BYTES));
    }
    clear();
    for (long at = 0; at < bytes; at += Long.BYTES) {
      long string = Memory.loadLong(list.base(), at, Regions.LOOKUP);
      StringTable target = Heap.isYoung(vm, string) ? this : old;
      if (insert(vm, target.fields, string, Strings.storedHash(string))) {
        target.grow();
      }
    }
    list.free();
  }

  private void clear() {
    listed = false;
    Memory.fill(block.base(), block.size(), (byte) 0);
    Memory.storeLong(vm, fields + ENTRIES, block.base(), Regions.LOOKUP);
    Memory.storeLong(vm, fields + MASK, block.size() / Long.BYTES - 1, Regions.LOOKUP);
    Memory.storeLong(vm, fields + COUNT, 0, Regions.LOOKUP);
  }
}
