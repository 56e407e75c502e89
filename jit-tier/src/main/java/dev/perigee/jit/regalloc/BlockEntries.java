package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Values;
import java.util.Arrays;

/**
 * Chooses what the registers hold when a block starts. It follows the hottest predecessor, so the
 * others pay for the moves. A loop starts with what it uses loaded, and without what it would have
 * to evict, so that both happen once and outside it.
 */
final class BlockEntries {
  /** A block counts for its loop, or an edge for its join, from this share of the frequency. */
  private static final double HOT_SHARE = 0.2;

  /** Registers that loading ahead of a loop leaves for constants and temporaries. */
  private static final int RESERVE = 2;

  private final Values values;
  private final RegisterFile registers;
  private final Liveness liveness;
  private final Hints hints;
  private final Assignment[] exits;

  /** By loop header, over the loop's hot blocks. */
  private final long[] clobbers;

  private final int[] integerPressure;
  private final int[] floatPressure;

  /** By value, for the block in hand. */
  private final int[] distance;

  private final MachineBlock[] liveAt;

  BlockEntries(
      MachineFunction function,
      RegisterFile registers,
      Liveness liveness,
      Hints hints,
      Assignment[] exits) {
    values = function.values();
    this.registers = registers;
    this.liveness = liveness;
    this.hints = hints;
    this.exits = exits;
    clobbers = new long[exits.length];
    integerPressure = new int[exits.length];
    floatPressure = new int[exits.length];
    distance = new int[values.count()];
    liveAt = new MachineBlock[values.count()];
    for (MachineBlock block : function.blocks()) {
      summarizeForLoops(block);
    }
  }

  /** All predecessors but those on back edges are done. */
  Assignment choose(MachineBlock block) {
    Assignment entry = new Assignment(registers.count);
    if (block.predecessors.isEmpty()) {
      return entry;
    }
    Liveness.Summary summary = liveness.of(block);
    for (int i = 0; i < summary.liveIn.length; i++) {
      distance[summary.liveIn[i]] = summary.distances[i];
      liveAt[summary.liveIn[i]] = block;
    }
    MachineBlock primary = hottestPredecessor(block);
    Assignment exit = exits[primary.index];
    for (long rest = exit.occupied; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      if (liveAt[exit.valueIn(register)] == block) {
        inherit(entry, register, block, primary);
      }
    }
    if (block.isLoopHeader()) {
      dropUnused(entry, block, false);
      dropUnused(entry, block, true);
    }
    if (block.phis.length > 0 || block.isLoopHeader()) {
      keepPhiRegisters(entry, block, primary);
      placeTheRest(entry, block, primary);
    }
    return entry;
  }

  private void summarizeForLoops(MachineBlock block) {
    if (block.loop == null) {
      return;
    }
    Liveness.Summary summary = liveness.of(block);
    long destroyed = 0;
    for (Liveness.Step step : summary.steps) {
      destroyed |= step.instruction().clobbers;
    }
    for (MachineBlock header = block.loop; header != null; header = header.outerLoop) {
      if (block.frequency >= HOT_SHARE * header.frequency) {
        int loop = header.index;
        clobbers[loop] |= destroyed;
        integerPressure[loop] = Math.max(integerPressure[loop], summary.integerPressure);
        floatPressure[loop] = Math.max(floatPressure[loop], summary.floatPressure);
      }
    }
  }

  private static MachineBlock hottestPredecessor(MachineBlock block) {
    MachineBlock best = block;
    for (MachineBlock other : block.predecessors) {
      if (other.index < block.index && (best == block || other.frequency > best.frequency)) {
        best = other;
      }
    }
    return best;
  }

  /** Keeps a register, unless a hot path would have to reload it for nothing. */
  private void inherit(Assignment entry, int register, MachineBlock block, MachineBlock primary) {
    Assignment exit = exits[primary.index];
    int value = exit.valueIn(register);
    boolean dirty = exit.isDirty(register);
    for (int i = 0; i < block.predecessors.size(); i++) {
      MachineBlock other = block.predecessors.get(i);
      if (other != primary && other.index < block.index) {
        int there = exits[other.index].registerOf(value);
        boolean isHot = other.frequency >= HOT_SHARE * primary.frequency;
        if (there < 0 && distance[value] >= Liveness.COLD && (isHot || !dirty)) {
          return;
        }
        dirty |= isHot && there >= 0 && exits[other.index].isDirty(there);
      }
    }
    if ((clobbers[block.index] & 1L << register) == 0) {
      entry.put(register, value, dirty);
    }
  }

  /** Of what only passes through a loop, keeps as much as the loop has room for. */
  private void dropUnused(Assignment entry, MachineBlock header, boolean isFloat) {
    long members = registers.ofClass(isFloat);
    int room = Long.bitCount(members & ~clobbers[header.index]) - 1;
    room -= (isFloat ? floatPressure : integerPressure)[header.index];
    for (int value : liveness.of(header).liveIn) {
      if (isPassing(value, header) && values.isFloat(value) == isFloat) {
        room++;
      }
    }
    for (long rest = entry.occupied & members; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      if (isPassing(entry.valueIn(register), header) && --room < 0) {
        entry.free(register);
      }
    }
  }

  private boolean isPassing(int value, MachineBlock header) {
    return distance[value] >= Liveness.COLD && !liveness.isPhiOf(value, header);
  }

  private void keepPhiRegisters(Assignment entry, MachineBlock block, MachineBlock primary) {
    for (int i = 0; i < block.phis.length; i++) {
      int phi = block.phis[i];
      int register = exits[primary.index].registerOf(primary.phiInputs[i]);
      if (liveAt[phi] == block
          && register >= 0
          && entry.isFree(register)
          && wantsRegister(phi, block, primary)) {
        entry.put(register, phi, true);
      }
    }
  }

  private boolean wantsRegister(int value, MachineBlock block, MachineBlock primary) {
    if (!liveness.isPhiOf(value, block)) {
      return block.isLoopHeader() && distance[value] < Liveness.COLD;
    } else if (distance[value] < Liveness.CALL) {
      return true;
    } else if (block.isLoopHeader()) {
      return clobbers[block.index] != registers.all();
    }
    int input = liveness.passed(value, primary, block);
    return exits[primary.index].registerOf(input) >= 0;
  }

  /** Nearest use first; each takes a free register, or that of something much further off. */
  private void placeTheRest(Assignment entry, MachineBlock block, MachineBlock primary) {
    int[] liveIn = liveness.of(block).liveIn;
    long[] waiting = new long[liveIn.length];
    int count = 0;
    for (int value : liveIn) {
      if (wantsRegister(value, block, primary) && entry.registerOf(value) < 0) {
        waiting[count++] = (long) distance[value] << Integer.SIZE | value;
      }
    }
    Arrays.sort(waiting, 0, count);
    Assignment exit = exits[primary.index];
    for (int i = 0; i < count; i++) {
      int value = (int) waiting[i];
      boolean isPhi = liveness.isPhiOf(value, block);
      long members = registers.ofClass(values.isFloat(value));
      long free = members & ~entry.occupied;
      long safe = free & ~clobbers[block.index];
      if (isPhi) {
        int register = free == 0 ? furthest(entry, members) : pick(value, safe != 0 ? safe : free);
        if (free != 0 || distance[entry.valueIn(register)] > distance[value]) {
          entry.put(register, value, true);
        }
      } else if (safe != 0 && Long.bitCount(free) > RESERVE) {
        int before = exit.registerOf(value);
        entry.put(pick(value, safe), value, before >= 0 && exit.isDirty(before));
      }
    }
  }

  private int pick(int value, long free) {
    int hint = hints.of(value);
    return hint != Hints.NONE && (free & 1L << hint) != 0 ? hint : registers.preferred(free);
  }

  private int furthest(Assignment entry, long members) {
    int best = Long.numberOfTrailingZeros(members);
    for (long rest = members; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      if (distance[entry.valueIn(register)] > distance[entry.valueIn(best)]) {
        best = register;
      }
    }
    return best;
  }
}
