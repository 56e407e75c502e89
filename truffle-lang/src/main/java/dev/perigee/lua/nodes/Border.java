package dev.perigee.lua.nodes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Tables;

/** The raw length of tables, which is nearly always the length of the array part. */
public final class Border extends ProfiledNode {
  private static final int OVERFLOW = 1;
  private static final int SEARCH = 2;

  private final CaseProfile kinds = new CaseProfile();

  public long of(long vm, long table) {
    return of(vm, table, kinds.of(ArrayPart.kind(table)));
  }

  private long of(long vm, long table, int kind) {
    long length = ArrayPart.length(table);
    if (endsAt(vm, table, kind, length) && isLast(table, length)) {
      return length;
    }
    enter(SEARCH);
    return Tables.length(vm, table);
  }

  private static boolean endsAt(long vm, long table, int kind, long length) {
    return kind != ArrayPart.VALUES
        || ArrayPart.get(vm, table, kind, length) != Word.NIL
        || length == 0;
  }

  private boolean isLast(long table, long length) {
    if (Tables.isCompact(table)) {
      return true;
    }
    enter(OVERFLOW);
    return length < ArrayPart.capacity(table);
  }
}
