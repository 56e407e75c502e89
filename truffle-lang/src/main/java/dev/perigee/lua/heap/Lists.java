package dev.perigee.lua.heap;

import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Transfer;

/** Moves the values in the transfer area into a table, as a constructor does. */
public final class Lists {
  private Lists() {}

  /** Whether {@link #fill} applies: the table has no integer key yet. */
  public static boolean isFresh(long vm, long table) {
    return ArrayPart.isShared(vm, table) && Tables.isCompact(table);
  }

  /** The narrowest kind of array for the values, of which there is at least one. */
  public static int kindFor(long vm) {
    int kind = ArrayPart.kindFor(Transfer.get(vm, 0));
    return allFit(vm, kind) ? kind : ArrayPart.VALUES;
  }

  @ExplodeLoop
  public static boolean allFit(long vm, long kind) {
    for (long i = 0; i < Transfer.count(vm); i++) {
      if (!ArrayPart.accepts(kind, Transfer.get(vm, i))) {
        return false;
      }
    }
    return true;
  }

  /** Gives a fresh table an array of exactly the values, which fit the kind. */
  @ExplodeLoop
  public static void fill(long vm, long table, long kind) {
    long count = Transfer.count(vm);
    long array = ArrayPart.allocate(vm, kind, count);
    if (kind == ArrayPart.VALUES) {
      ArrayPart.write(vm, array, kind, 0, Word.NIL);
    }
    for (long i = 0; i < count; i++) {
      ArrayPart.write(vm, array, kind, i + 1, Transfer.get(vm, i));
    }
    ArrayPart.install(vm, table, array, kind, count);
  }

  /** Stores the values after index {@code before}, in a table that will reach {@code expected}. */
  @Helper
  public static void append(long vm, long table, long before, long expected) {
    long count = Transfer.count(vm);
    if (before == 0 && count > 0 && isFresh(vm, table)) {
      fill(vm, table, kindFor(vm));
      return;
    }
    ArrayGrowth.reserve(vm, table, Math.max(expected, before + count));
    for (long i = 0; i < count; i++) {
      Tables.setInteger(vm, table, before + i + 1, Transfer.get(vm, i));
    }
  }
}
