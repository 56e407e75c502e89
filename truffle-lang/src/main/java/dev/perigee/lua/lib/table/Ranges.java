package dev.perigee.lua.lib.table;

import dev.perigee.jit.guest.Helper;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Tables;

/** Raw work on runs of elements. */
final class Ranges {
  private Ranges() {}

  /** Whether the keys from {@code first} to {@code last} lie within the table's array. */
  static boolean inArray(long table, long first, long last) {
    return first >= 1 && last <= ArrayPart.length(table);
  }

  /** A raw element; one in the array costs no call. */
  static long element(long vm, long table, long index) {
    long kind = ArrayPart.kind(table);
    return ArrayPart.covers(table, kind, index)
        ? ArrayPart.get(vm, table, kind, index)
        : Tables.getInteger(vm, table, index);
  }

  /** Copies a run that is {@link #inArray} to positive keys, which it may overlap. */
  @Helper
  static void move(long vm, long source, long from, long count, long target, long to) {
    // What lands past the array overwrites no source, and in ascending order it is appended.
    long inside = Math.max(0, Math.min(count, ArrayPart.length(target) - to + 1));
    for (long i = inside; i < count; i++) {
      Tables.setInteger(vm, target, to + i, element(vm, source, from + i));
    }
    long kind = ArrayPart.kind(source);
    boolean alike =
        kind == ArrayPart.kind(target)
            && inArray(source, from, from + inside - 1)
            && inArray(target, to, to + inside - 1);
    long step = to > from ? -1 : 1;
    long offset = to > from ? inside - 1 : 0;
    if (!alike) {
      for (long left = inside; left > 0; left--, offset += step) {
        Tables.setInteger(vm, target, to + offset, element(vm, source, from + offset));
      }
    } else {
      ArrayPart.copy(vm, source, from + offset, target, to + offset, inside, step);
    }
  }
}
