package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.IntList;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.State;
import dev.perigee.jit.machine.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Which variables are live, and how far off the next instruction is that wants each in a register.
 * Unlikely edges, loop exits and calls count as long ways. A variable that only states and maps
 * need is live at an infinite distance, and an instruction with only dead results uses nothing.
 */
final class Liveness {
  static final int DEAD = -1;
  static final int UNLIKELY = 30;
  static final int COLD = 2_000;
  static final int LOOP_EXIT = 5_000;
  static final int CALL = 20_000;
  static final int NEVER = 1 << 29;

  /**
   * The uses that follow one instruction, as distances from the start of its block.
   *
   * @param expiring what the instruction's state or map is the last to need
   */
  record Step(Instruction instruction, int[] afterInputs, int[] afterOutputs, int[] expiring) {}

  /** What is known of one block. Its live phis count as live on entry. */
  static final class Summary {
    int[] liveIn = Instruction.NONE;
    int[] distances = Instruction.NONE;
    List<Step> steps = List.of();
    int integerPressure;
    int floatPressure;

    /** Sets only grow and distances only shrink, so this shows every change. */
    private long progress;
  }

  private final Values values;
  private final long allRegisters;
  private final Summary[] summaries;
  private final MachineBlock[] phiBlock;
  private final int[] phiIndex;
  private final boolean[] inState;

  private final int[] nextUse;
  private final IntList members = new IntList();
  private final int[] memberIndex;
  private int floatCount;
  private final IntList expiring = new IntList();
  private final BitSet seenStates = new BitSet();

  Liveness(MachineFunction function, RegisterFile registers) {
    values = function.values();
    allRegisters = registers.all();
    List<MachineBlock> blocks = function.blocks();
    summaries = new Summary[blocks.size()];
    phiBlock = new MachineBlock[values.count()];
    phiIndex = new int[values.count()];
    inState = new boolean[values.count()];
    nextUse = new int[values.count()];
    memberIndex = new int[values.count()];
    Arrays.fill(nextUse, DEAD);
    for (MachineBlock block : blocks) {
      summaries[block.index] = new Summary();
      for (int i = 0; i < block.phis.length; i++) {
        phiBlock[block.phis[i]] = block;
        phiIndex[block.phis[i]] = i;
      }
    }
    solve(blocks);
  }

  Summary of(MachineBlock block) {
    return summaries[block.index];
  }

  boolean isPhiOf(int value, MachineBlock block) {
    return phiBlock[value] == block;
  }

  /** What a predecessor passes for a variable that is live on entry to its successor. */
  int passed(int value, MachineBlock from, MachineBlock to) {
    return phiBlock[value] == to ? from.phiInputs[phiIndex[value]] : value;
  }

  boolean isInSomeState(int value) {
    return inState[value];
  }

  /** Always takes the latest stale block, so an inner loop settles before what precedes it. */
  private void solve(List<MachineBlock> blocks) {
    BitSet stale = new BitSet();
    stale.set(0, blocks.size());
    while (!stale.isEmpty()) {
      MachineBlock block = blocks.get(stale.length() - 1);
      stale.clear(block.index);
      if (scan(block)) {
        for (MachineBlock predecessor : block.predecessors) {
          stale.set(predecessor.index);
        }
      }
    }
  }

  private boolean scan(MachineBlock block) {
    Summary summary = of(block);
    List<Instruction> instructions = block.instructions;
    int position = 0;
    for (int i = 0; i < instructions.size(); i++) {
      position += length(instructions.get(i));
    }
    for (MachineBlock successor : block.successors) {
      inherit(block, successor, position + penalty(block, successor));
    }
    seenStates.clear();
    List<Step> steps = new ArrayList<>(instructions.size());
    for (int i = instructions.size() - 1; i >= 0; i--) {
      Instruction instruction = instructions.get(i);
      position -= length(instruction);
      if (!instruction.removable || nextUse[instruction.outputs[0]] != DEAD) {
        summary.floatPressure = Math.max(summary.floatPressure, floatCount);
        summary.integerPressure = Math.max(summary.integerPressure, members.size() - floatCount);
        steps.add(step(instruction, position));
      }
    }
    summary.steps = steps.reversed();
    return publish(summary);
  }

  private int length(Instruction instruction) {
    return instruction.clobbers == allRegisters ? CALL : 1;
  }

  private static int penalty(MachineBlock from, MachineBlock to) {
    if (from.successors.size() == 1) {
      return 0;
    } else if (from.loop != null && !to.isIn(from.loop)) {
      return LOOP_EXIT;
    } else if (to.frequency < 0.05 * from.frequency) {
      return COLD;
    }
    return to.frequency < 0.35 * from.frequency ? UNLIKELY : 0;
  }

  private void inherit(MachineBlock block, MachineBlock successor, int start) {
    Summary after = of(successor);
    for (int i = 0; i < after.liveIn.length; i++) {
      use(passed(after.liveIn[i], block, successor), Math.min(NEVER, start + after.distances[i]));
    }
  }

  private Step step(Instruction instruction, int position) {
    int[] afterOutputs = nextUses(instruction.outputs);
    for (int output : instruction.outputs) {
      remove(output);
    }
    expiring.clear();
    State state = instruction.state;
    for (; state != null && !seenStates.get(state.index()); state = state.outer()) {
      seenStates.set(state.index());
      for (int value : state.variables()) {
        inState[value] = true;
        keep(value);
      }
    }
    if (instruction.isSafepoint) {
      for (int i = 0; i < members.size(); i++) {
        int base = values.base(members.get(i));
        if (base != Values.NO_BASE) {
          keep(base);
        }
      }
      instruction.live = members.toArray();
    }
    int[] afterInputs = nextUses(instruction.inputs);
    for (int input : instruction.inputs) {
      use(input, position);
    }
    return new Step(instruction, afterInputs, afterOutputs, expiring.toArray());
  }

  private int[] nextUses(int[] operands) {
    int[] uses = operands.length == 0 ? operands : new int[operands.length];
    for (int i = 0; i < uses.length; i++) {
      uses[i] = nextUse[operands[i]];
    }
    return uses;
  }

  private void keep(int value) {
    if (nextUse[value] == DEAD) {
      use(value, NEVER);
      expiring.add(value);
    }
  }

  private void use(int value, int position) {
    if (nextUse[value] != DEAD) {
      nextUse[value] = Math.min(nextUse[value], position);
    } else if (values.isVariable(value)) {
      nextUse[value] = position;
      memberIndex[value] = members.size();
      members.add(value);
      floatCount += values.isFloat(value) ? 1 : 0;
    }
  }

  private void remove(int value) {
    if (nextUse[value] != DEAD) {
      nextUse[value] = DEAD;
      floatCount -= values.isFloat(value) ? 1 : 0;
      int last = members.removeLast();
      if (last != value) {
        members.set(memberIndex[value], last);
        memberIndex[last] = memberIndex[value];
      }
    }
  }

  /** Empties the working set into the summary, and says whether that changed. */
  private boolean publish(Summary summary) {
    summary.liveIn = members.toArray();
    summary.distances = nextUses(summary.liveIn);
    long progress = 0;
    for (int value : summary.liveIn) {
      progress += NEVER + 1 - nextUse[value];
      nextUse[value] = DEAD;
    }
    members.clear();
    floatCount = 0;
    boolean changed = progress != summary.progress;
    summary.progress = progress;
    return changed;
  }
}
