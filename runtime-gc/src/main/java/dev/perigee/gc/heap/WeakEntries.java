package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import java.util.ArrayList;
import java.util.List;

/** The weak references that one major collection meets: it notes them, and clears the dead ones. */
final class WeakEntries implements WeakVisitor {
  private static final int PAIR_BYTES = 2 * Long.BYTES;

  private record Run(
      long holder, long start, long end, boolean pairs, boolean weakKeys, boolean weakValues) {}

  private final Marker marker;
  private final Marks marks;
  private final Waiters waiters;
  private final HeapClient client;

  /** The runs of the container being scanned, by address. */
  private final List<Run> runs = new ArrayList<>();

  /** Slots whose object was unmarked when they were scanned. */
  private final LongList valueSlots = new LongList();

  private final LongList keySlots = new LongList();
  private boolean metContainer;
  private long removedEntries;

  WeakEntries(Marker marker, Marks marks, Waiters waiters, HeapClient client) {
    this.marker = marker;
    this.marks = marks;
    this.waiters = waiters;
    this.client = client;
  }

  boolean metContainer() {
    return metContainer;
  }

  long removedEntries() {
    return removedEntries;
  }

  @Override
  public void weakValues(long holder, int firstOffset, long count) {
    long start = holder + firstOffset;
    add(new Run(holder, start, start + count * Long.BYTES, false, false, true));
  }

  @Override
  public void weakPairs(
      long holder, int firstOffset, long count, boolean weakKeys, boolean weakValues) {
    long start = holder + firstOffset;
    add(new Run(holder, start, start + count * PAIR_BYTES, true, weakKeys, weakValues));
  }

  private void add(Run run) {
    if (run.start == run.end) {
      return;
    }
    long size = Layout.sizeOf(run.holder);
    if (run.start < run.holder + Layout.firstValue(Layout.load(run.holder), size)
        || run.end > run.holder + size) {
      throw new IllegalArgumentException("a weak run must lie among an object's values");
    }
    int index = runs.size();
    while (index > 0 && runs.get(index - 1).start > run.start) {
      index--;
    }
    runs.add(index, run);
  }

  void scanContainer(long container) {
    metContainer = true;
    runs.clear();
    client.describeWeak(container, this);
    for (Run run : runs) {
      if (run.holder != container && !marks.isScanned(run.holder)) {
        marks.mark(run.holder);
        scanHolder(run.holder);
      }
    }
    scanHolder(container);
  }

  private void scanHolder(long holder) {
    long header = Layout.load(holder);
    long size = Layout.sizeOf(holder);
    marker.enter(holder, header, size);
    long strongStart = holder + Layout.firstValue(header, size);
    for (Run run : runs) {
      if (run.holder == holder) {
        marker.scanRange(strongStart, run.start, Layout.format(header));
        scanRun(run);
        strongStart = run.end;
      }
    }
    marker.scanRange(strongStart, holder + size, Layout.format(header));
  }

  private void scanRun(Run run) {
    if (run.pairs) {
      scanPairs(run.start, run.end, run.weakKeys, run.weakValues);
      return;
    }
    for (long slot = run.start; slot < run.end; slot += Long.BYTES) {
      holdWeakly(slot, Layout.load(slot), valueSlots);
    }
  }

  void scanPairs(long start, long end, boolean weakKeys, boolean weakValues) {
    for (long slot = start; slot < end; slot += PAIR_BYTES) {
      long key = Layout.load(slot);
      long value = Layout.load(slot + Long.BYTES);
      if (marks.isUnmarked(key) && Header.kind(key) == Header.WIDE_INTEGER) {
        // A traversal may go on from a removed entry while it holds the number in another box.
        marker.mark(key);
      }
      if (value == Word.NIL) {
        if (marks.isUnmarked(key)) {
          keySlots.add(slot);
        }
        continue;
      }
      if (weakKeys && weakValues && isValueLike(key) && mayDie(value)) {
        // Such a key is held only for the sake of its entry, so it waits for the value.
        keySlots.add(slot);
        valueSlots.add(slot + Long.BYTES);
        waiters.add(value, key);
        continue;
      }
      boolean keyMayDie = weakKeys && holdWeakly(slot, key, keySlots);
      if (!weakKeys) {
        marker.mark(key);
      }
      if (weakValues) {
        holdWeakly(slot + Long.BYTES, value, valueSlots);
      } else if (!keyMayDie) {
        marker.mark(value);
      } else if (marks.isUnmarked(value)) {
        waiters.add(key, value);
      }
    }
  }

  private boolean isValueLike(long word) {
    return marks.isUnmarked(word) && client.isValueLike(word);
  }

  private boolean mayDie(long word) {
    return marks.isUnmarked(word) && !client.isValueLike(word);
  }

  /** Tells whether the word may still die, in which case its slot is added to {@code slots}. */
  private boolean holdWeakly(long slot, long word, LongList slots) {
    if (!marks.isUnmarked(word)) {
      return false;
    }
    if (client.isValueLike(word)) {
      marker.mark(word);
      return false;
    }
    slots.add(slot);
    return true;
  }

  void clearDeadValues() {
    while (!valueSlots.isEmpty()) {
      long slot = valueSlots.removeLast();
      if (marks.isUnmarked(Layout.load(slot))) {
        removeValue(slot);
      }
    }
  }

  void clearDeadKeys() {
    while (!keySlots.isEmpty()) {
      long slot = keySlots.removeLast();
      if (marks.isUnmarked(Layout.load(slot))) {
        Layout.store(slot, Heap.DEAD_KEY);
        removeValue(slot + Long.BYTES);
      }
    }
  }

  private void removeValue(long slot) {
    removedEntries += Layout.load(slot) == Word.NIL ? 0 : 1;
    Layout.store(slot, Word.NIL);
  }
}
