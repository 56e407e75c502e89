package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.IntList;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * For {@link AllocationChecker}: the values that each register and slot is sure to hold. A cell may
 * hold several, since a phi equals what it was passed. The sets are shared and never changed.
 */
final class Cells {
  private final int[][] contents;

  Cells(int count) {
    contents = new int[count][];
    Arrays.fill(contents, Instruction.NONE);
  }

  Cells(Cells original) {
    contents = original.contents.clone();
  }

  int count() {
    return contents.length;
  }

  int[] get(int cell) {
    return contents[cell];
  }

  void set(int cell, int... values) {
    contents[cell] = values;
  }

  boolean holds(int cell, int value) {
    return contains(contents[cell], value);
  }

  void clearRegisters(long mask) {
    for (long rest = mask; rest != 0; rest &= rest - 1) {
      contents[Long.numberOfTrailingZeros(rest)] = Instruction.NONE;
    }
  }

  void retain(int cell, IntPredicate stays) {
    int[] kept = contents[cell].clone();
    int count = 0;
    for (int value : contents[cell]) {
      if (stays.test(value)) {
        kept[count++] = value;
      }
    }
    contents[cell] = Arrays.copyOf(kept, count);
  }

  /** Keeps what the other path agrees on, and says whether anything was lost. */
  boolean meet(Cells other) {
    boolean changed = false;
    for (int cell = 0; cell < contents.length; cell++) {
      int[] ours = contents[cell];
      int[] theirs = other.contents[cell];
      if (ours != theirs && ours.length > 0) {
        retain(cell, value -> contains(theirs, value));
        changed |= contents[cell].length < ours.length;
      }
    }
    return changed;
  }

  /** Crosses an edge: each phi is now wherever its input is, and its earlier value is gone. */
  void definePhis(int[] phis, int[] inputs) {
    IntList after = new IntList();
    for (int cell = 0; cell < contents.length; cell++) {
      after.clear();
      for (int value : contents[cell]) {
        if (!contains(phis, value)) {
          after.add(value);
        }
        for (int i = 0; i < phis.length; i++) {
          if (inputs[i] == value) {
            after.add(phis[i]);
          }
        }
      }
      contents[cell] = after.toArray();
    }
  }

  private static boolean contains(int[] values, int wanted) {
    for (int value : values) {
      if (value == wanted) {
        return true;
      }
    }
    return false;
  }
}
