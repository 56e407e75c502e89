package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Memory;
import java.util.BitSet;
import java.util.TreeSet;

/**
 * Objects that never move, each on pages of its own. Allocation takes the smallest gap that fits;
 * each sweep finds the gaps afresh, which joins neighbours.
 */
final class LargeSpace {
  private record Gap(int pages, int first) implements Comparable<Gap> {
    @Override
    public int compareTo(Gap other) {
      return pages != other.pages ? pages - other.pages : first - other.first;
    }
  }

  private static final int PAGE_SHIFT = 12;
  private static final int PAGES_PER_RELEASE = (int) (Pages.PAGE >> PAGE_SHIFT);

  final Space space;

  /** The objects, in no order. */
  final LongList objects = new LongList();

  private final TreeSet<Gap> gaps = new TreeSet<>();

  /** The pages that may not read as zero. */
  private final BitSet dirty = new BitSet();

  private final BitSet marked = new BitSet();
  private final BitSet scanned = new BitSet();
  private long used;

  LargeSpace(Space space) {
    this.space = space;
  }

  long used() {
    return used;
  }

  long allocate(long bytes) {
    int pages = pagesFor(bytes);
    int first = takePages(pages);
    long object = addressOf(first);
    BitSet stale = dirty.get(first, first + pages);
    for (int from = stale.nextSetBit(0); from >= 0; ) {
      int to = stale.nextClearBit(from);
      Memory.fill(addressOf(first + from), (long) (to - from) << PAGE_SHIFT, (byte) 0);
      from = stale.nextSetBit(to);
    }
    dirty.set(first, first + pages);
    objects.add(object);
    used += bytes;
    return object;
  }

  private int takePages(int pages) {
    Gap gap = gaps.ceiling(new Gap(pages, 0));
    if (gap != null) {
      gaps.remove(gap);
      addGap(gap.first + pages, gap.first + gap.pages);
      return gap.first;
    }
    int first = pageOf(space.top);
    if (pages > pageOf(space.end) - first) {
      throw new HeapExhausted();
    }
    space.top = addressOf(first + pages);
    return first;
  }

  private void addGap(int from, int to) {
    if (from < to) {
      gaps.add(new Gap(to - from, from));
    }
  }

  void clearMarks() {
    marked.clear();
    scanned.clear();
  }

  boolean isMarked(long object) {
    return marked.get(pageOf(object));
  }

  void mark(long object) {
    marked.set(pageOf(object));
  }

  boolean isScanned(long object) {
    return scanned.get(pageOf(object));
  }

  void markScanned(long object) {
    scanned.set(pageOf(object));
  }

  /** Frees what is not marked. */
  void sweep(boolean poison) {
    for (int i = 0; poison && i < objects.size(); i++) {
      long object = objects.get(i);
      if (!isMarked(object)) {
        Memory.fill(object, Layout.sizeOf(object), Space.POISON);
      }
    }
    objects.clear();
    gaps.clear();
    used = 0;
    int free = 0;
    for (int page = marked.nextSetBit(0); page >= 0; page = marked.nextSetBit(free)) {
      addGap(free, page);
      long size = Layout.sizeOf(addressOf(page));
      objects.add(addressOf(page));
      used += size;
      free = page + pagesFor(size);
    }
    space.top = addressOf(free);
  }

  /** Gives free pages back, but for {@code spareBytes}: clearing a page is cheaper than a fault. */
  void trim(long spareBytes) {
    long spare = spareBytes >> PAGE_SHIFT;
    for (Gap gap : gaps) {
      release(gap.first + (int) Math.min(spare, gap.pages), gap.first + gap.pages);
      spare = Math.max(0, spare - gap.pages);
    }
    long end = Pages.alignUp(dirty.length(), Pages.HUGE_PAGE >> PAGE_SHIFT);
    release((int) Math.min(pageOf(space.top) + spare, end), (int) end);
  }

  private void release(int fromPage, int toPage) {
    int from = (int) Pages.alignUp(fromPage, PAGES_PER_RELEASE);
    int to = toPage & -PAGES_PER_RELEASE;
    if (from < to
        && !dirty.get(from, to).isEmpty()
        && Pages.release(addressOf(from), (long) (to - from) << PAGE_SHIFT)) {
      dirty.clear(from, to);
    }
  }

  private static int pagesFor(long bytes) {
    return (int) ((bytes - 1 >> PAGE_SHIFT) + 1);
  }

  private int pageOf(long address) {
    return (int) (address - space.start >> PAGE_SHIFT);
  }

  private long addressOf(int page) {
    return space.start + ((long) page << PAGE_SHIFT);
  }
}
