package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.IntList;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Gives each variable that needs a home one frame slot for its whole life, so that no stale copy
 * can exist. Definitions are met in dominance order, and each takes a slot that nothing live has.
 * Variables that phis connect form a web and try for one slot, which spares the moves between them.
 */
public final class FrameSlots {
  private static final int NONE = -1;

  private final Spills spills;
  private final int[] slotOf;

  /** A union-find forest. The next two tables are indexed by its roots. */
  private final int[] web;

  private final int[] webSlot;
  private final int[] webMembersLeft;
  private final BitSet taken = new BitSet();

  /** The slots of webs that have members still to come. */
  private final BitSet reserved = new BitSet();

  private int count;

  FrameSlots(MachineFunction function, Liveness liveness, Spills spills) {
    this.spills = spills;
    slotOf = new int[function.values().count()];
    web = new int[slotOf.length];
    webSlot = new int[slotOf.length];
    webMembersLeft = new int[slotOf.length];
    Arrays.fill(slotOf, NONE);
    Arrays.fill(webSlot, NONE);
    findWebs(function);
    IntList phis = new IntList();
    for (MachineBlock block : function.blocks()) {
      Liveness.Summary summary = liveness.of(block);
      taken.clear();
      phis.clear();
      for (int value : summary.liveIn) {
        if (slotOf[value] != NONE) {
          taken.set(slotOf[value]);
        } else if (liveness.isPhiOf(value, block)) {
          phis.add(value);
        }
      }
      for (int i = 0; i < phis.size(); i++) {
        define(phis.get(i));
      }
      for (Liveness.Step step : summary.steps) {
        pass(step);
      }
    }
  }

  public int count() {
    return count;
  }

  /** Negative if the value has none. */
  public int slotOf(int value) {
    return slotOf[value];
  }

  private void findWebs(MachineFunction function) {
    for (int value = 0; value < web.length; value++) {
      web[value] = value;
    }
    for (MachineBlock block : function.blocks()) {
      for (int i = 0; i < block.phiInputs.length; i++) {
        if (function.values().isVariable(block.phiInputs[i])) {
          web[root(block.phiInputs[i])] = root(block.successors.getFirst().phis[i]);
        }
      }
    }
    for (int value = 0; value < web.length; value++) {
      if (spills.needsHome(value)) {
        webMembersLeft[root(value)]++;
      }
    }
  }

  private int root(int value) {
    int member = value;
    while (web[member] != member) {
      web[member] = web[web[member]];
      member = web[member];
    }
    return member;
  }

  private void pass(Liveness.Step step) {
    Instruction instruction = step.instruction();
    for (int i = 0; i < instruction.inputs.length; i++) {
      if (step.afterInputs()[i] == Liveness.DEAD) {
        release(instruction.inputs[i]);
      }
    }
    for (int value : step.expiring()) {
      release(value);
    }
    for (int value : instruction.outputs) {
      define(value);
    }
  }

  private void release(int value) {
    if (slotOf[value] != NONE) {
      taken.clear(slotOf[value]);
    }
  }

  private void define(int value) {
    if (!spills.needsHome(value)) {
      return;
    }
    int root = root(value);
    int slot = webSlot[root];
    if (slot == NONE || taken.get(slot)) {
      slot = taken.nextClearBit(0);
      while (reserved.get(slot)) {
        slot = taken.nextClearBit(slot + 1);
      }
    }
    if (webSlot[root] == NONE) {
      webSlot[root] = slot;
    }
    reserved.set(webSlot[root], --webMembersLeft[root] > 0);
    slotOf[value] = slot;
    taken.set(slot);
    count = Math.max(count, slot + 1);
  }
}
