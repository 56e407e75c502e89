package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.IntList;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns spill decisions and parallel moves into plain moves, now that frame slots are known. */
final class MoveWriter {
  private static final int NONE = -1;

  private final MachineFunction function;
  private final RegisterFile registers;
  private final Spills spills;
  private final FrameSlots slots;

  /** By cell, which is a register or a frame slot: the waiting copies that read it. */
  private final int[] readers;

  /** By cell: the waiting copy that writes it. */
  private final int[] writer;

  private final IntList waiting = new IntList();
  private List<Instruction> output = List.of();

  MoveWriter(MachineFunction function, RegisterFile registers, Spills spills, FrameSlots slots) {
    this.function = function;
    this.registers = registers;
    this.spills = spills;
    this.slots = slots;
    readers = new int[Location.homeOf(slots.count())];
    writer = new int[readers.length];
    Arrays.fill(writer, NONE);
  }

  void run(Assignment[] entries) {
    for (MachineBlock block : function.blocks()) {
      output = new ArrayList<>(block.instructions.size());
      storeOnEntry(block.phis, entries[block.index]);
      if (block.predecessors.size() == 1) {
        storeOnEntry(
            block.predecessors.getFirst().instructions.getLast().outputs, entries[block.index]);
      }
      Instruction last = block.instructions.getLast();
      for (Instruction instruction : block.instructions) {
        if (instruction instanceof ParallelMove moves) {
          sequence(moves);
        } else if (instruction instanceof Spills.Eviction eviction) {
          if (!spills.isStoredAtDefinition(eviction.value)) {
            output.add(
                new Move(Location.homeOf(eviction.value), eviction.register, eviction.value));
          }
        } else {
          output.add(instruction);
          for (int i = 0; instruction != last && i < instruction.outputs.length; i++) {
            storeIfEarly(instruction.outputs[i], instruction.outputLocations[i]);
          }
        }
      }
      block.instructions = output;
    }
  }

  /** For what is defined on the way into a block: its phis, or the result of a branch. */
  private void storeOnEntry(int[] defined, Assignment entry) {
    for (int value : defined) {
      storeIfEarly(value, entry.registerOf(value));
    }
  }

  private void storeIfEarly(int value, int register) {
    if (register != NONE && spills.isStoredAtDefinition(value)) {
      output.add(new Move(Location.homeOf(value), register, value));
    }
  }

  /** First the copies that overwrite nothing needed, then cycles, and last the constants. */
  private void sequence(ParallelMove moves) {
    waiting.clear();
    for (int i = 0; i < moves.targets.size(); i++) {
      int source = cell(moves.sources.get(i));
      if (source != NONE && !isRedundant(moves, i)) {
        readers[source]++;
        writer[cell(moves.targets.get(i))] = i;
        waiting.add(i);
      }
    }
    for (int i = 0; i < waiting.size(); i++) {
      unwind(moves, cell(moves.targets.get(waiting.get(i))));
    }
    for (int i = 0; i < waiting.size(); i++) {
      int copy = waiting.get(i);
      int target = cell(moves.targets.get(copy));
      if (writer[target] != NONE) {
        int source = moves.sources.get(copy);
        int value = moves.carried.get(copy);
        int scratch =
            function.values().isVector(value) ? Location.VECTOR_SCRATCH : registers.scratch;
        output.add(new Move(scratch, source, value));
        moves.sources.set(copy, scratch);
        readers[scratch]++;
        readers[cell(source)]--;
        unwind(moves, cell(source));
      }
    }
    for (int i = 0; i < moves.targets.size(); i++) {
      if (cell(moves.sources.get(i)) == NONE) {
        output.add(moves.single(i));
      }
    }
  }

  /** Writes a cell if nothing reads it any more, then the cell that this frees, and so on. */
  private void unwind(ParallelMove moves, int first) {
    int target = first;
    while (writer[target] != NONE && readers[target] == 0) {
      int copy = writer[target];
      writer[target] = NONE;
      output.add(moves.single(copy));
      target = cell(moves.sources.get(copy));
      readers[target]--;
    }
  }

  /** Whether the target is the home of the value, and already holds it. */
  private boolean isRedundant(ParallelMove moves, int copy) {
    int value = moves.carried.get(copy);
    return (moves.clean.get(copy) != 0 || spills.isStoredAtDefinition(value))
        && cell(moves.targets.get(copy)) == cell(Location.homeOf(value));
  }

  /** One number for all the homes that share a slot; none for a constant's. */
  private int cell(int location) {
    if (!Location.isHome(location)) {
      return location;
    }
    int slot = slots.slotOf(Location.resident(location));
    return slot < 0 ? NONE : Location.homeOf(slot);
  }
}
