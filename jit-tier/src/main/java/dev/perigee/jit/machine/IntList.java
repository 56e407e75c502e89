package dev.perigee.jit.machine;

import java.util.Arrays;

/** A growing list of unboxed integers. */
public final class IntList {
  private int[] items = new int[16];
  private int size;

  public int size() {
    return size;
  }

  public int get(int index) {
    return items[index];
  }

  public void set(int index, int item) {
    items[index] = item;
  }

  public void add(int item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, 2 * size);
    }
    items[size++] = item;
  }

  public int removeLast() {
    return items[--size];
  }

  public void clear() {
    size = 0;
  }

  public int[] toArray() {
    return size == 0 ? Instruction.NONE : Arrays.copyOf(items, size);
  }
}
