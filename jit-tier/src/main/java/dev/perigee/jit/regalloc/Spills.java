package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.MachineBlock;

/**
 * Decides where variables are stored to their homes. A variable never changes, so one store after
 * its definition can stand for the stores at all its evictions; whichever runs less often wins.
 */
final class Spills {
  /** The store at an eviction, until it is known whether it stays. */
  static final class Eviction extends Instruction {
    final int value;
    final int register;

    private Eviction(int value, int register) {
      this.value = value;
      this.register = register;
    }
  }

  private final double[] definitionCost;
  private final double[] evictionCost;
  private final boolean[] evicted;
  private final boolean[] needsHome;

  Spills(int valueCount) {
    definitionCost = new double[valueCount];
    evictionCost = new double[valueCount];
    evicted = new boolean[valueCount];
    needsHome = new boolean[valueCount];
  }

  void defined(int value, MachineBlock block) {
    definitionCost[value] = block.frequency;
  }

  Eviction evict(int value, int register, MachineBlock block) {
    evictionCost[value] += block.frequency;
    evicted[value] = true;
    needsHome[value] = true;
    return new Eviction(value, register);
  }

  /** For a variable that gets home in some other way. */
  void reserveHome(int value) {
    needsHome[value] = true;
  }

  boolean needsHome(int value) {
    return needsHome[value];
  }

  boolean isStoredAtDefinition(int value) {
    return evicted[value] && definitionCost[value] <= evictionCost[value];
  }
}
