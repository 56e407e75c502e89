package dev.perigee.gc.heap;

import java.util.Arrays;

/** A growable list or stack of longs. */
final class LongList {
  private long[] items = new long[16];
  private int size;

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  long get(int index) {
    return items[index];
  }

  void set(int index, long item) {
    items[index] = item;
  }

  void add(long item) {
    if (size == items.length) {
      grow();
    }
    items[size++] = item;
  }

  private void grow() {
    items = Arrays.copyOf(items, size * 2);
  }

  long removeLast() {
    return items[--size];
  }

  void truncate(int newSize) {
    size = newSize;
  }

  void clear() {
    size = 0;
  }
}
