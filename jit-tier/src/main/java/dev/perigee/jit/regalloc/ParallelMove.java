package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.IntList;
import dev.perigee.jit.machine.Move;

/** Copies that happen at once, so that each reads what was there before any of them. */
final class ParallelMove extends Instruction {
  final IntList targets = new IntList();
  final IntList sources = new IntList();
  final IntList carried = new IntList();

  /** For each copy, 1 if the value's home holds it too. */
  final IntList clean = new IntList();

  void add(int to, int from, int value, boolean isClean) {
    if (to != from) {
      targets.add(to);
      sources.add(from);
      carried.add(value);
      clean.add(isClean ? 1 : 0);
    }
  }

  Move single(int copy) {
    return new Move(targets.get(copy), sources.get(copy), carried.get(copy));
  }
}
