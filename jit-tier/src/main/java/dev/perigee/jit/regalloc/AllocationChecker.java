package dev.perigee.jit.regalloc;

import dev.perigee.gc.stack.Frame;
import dev.perigee.gc.stack.SafepointMap;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.code.FrameState;
import dev.perigee.jit.code.Place;
import dev.perigee.jit.code.Source;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Move;
import dev.perigee.jit.machine.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Proves an allocation and its maps by running the allocated code on value numbers. A move copies a
 * cell's contents, an instruction empties the registers that it destroys, a join keeps what all its
 * edges agree on, and a safepoint takes references and derived pointers out of every cell that its
 * map does not list. Each operand, each value that a deoptimization would read and each entry of a
 * map must then be where it is said to be. No liveness is consulted: a value that was lost shows at
 * its next use. Contents only shrink on the way to the fixed point, so the first miss is final.
 */
public final class AllocationChecker {
  private static final int FIRST_SLOT = ExitArea.MAX_REGISTERS;

  private final MachineFunction function;
  private final Values values;
  private final RegisterFile registers;
  private final FrameSlots slots;
  private final Function<Instruction, SafepointMap> maps;
  private final Set<Source> seenObjects = Collections.newSetFromMap(new IdentityHashMap<>());
  private Cells now;
  private MachineBlock block;
  private int position;

  private AllocationChecker(
      MachineFunction function,
      RegisterFile registers,
      FrameSlots slots,
      Function<Instruction, SafepointMap> maps) {
    this.function = function;
    this.registers = registers;
    this.slots = slots;
    this.maps = maps;
    values = function.values();
    block = function.blocks().getFirst();
    // The frame's slots, then those of vectors, which have the same numbers but lie elsewhere.
    now = new Cells(FIRST_SLOT + 2 * slots.count());
    now.set(registers.context, Values.CONTEXT);
  }

  /**
   * Throws an {@link IllegalStateException} at the first fault.
   *
   * @param maps gives the map that the collector will get at a safepoint
   */
  public static void check(
      MachineFunction function,
      RegisterFile registers,
      FrameSlots slots,
      Function<Instruction, SafepointMap> maps) {
    new AllocationChecker(function, registers, slots, maps).solve();
  }

  private void solve() {
    @Nullable Cells[] entries = new Cells[function.blocks().size()];
    entries[0] = now;
    BitSet stale = new BitSet();
    for (int index = 0; index >= 0; index = stale.nextSetBit(0)) {
      stale.clear(index);
      block = function.blocks().get(index);
      now = new Cells(entries[index]);
      for (position = 0; position < block.instructions.size(); position++) {
        run(block.instructions.get(position));
      }
      for (MachineBlock successor : block.successors) {
        Cells passed = new Cells(now);
        if (successor.phis.length > 0) {
          passed.definePhis(successor.phis, block.phiInputs);
        }
        if (entries[successor.index] == null) {
          entries[successor.index] = passed;
          stale.set(successor.index);
        } else if (entries[successor.index].meet(passed)) {
          stale.set(successor.index);
        }
      }
    }
  }

  private void run(Instruction instruction) {
    if (instruction instanceof Move move) {
      copy(move.to, move.from, move.value, "a move");
      return;
    }
    now.set(registers.scratch);
    readInputs(instruction);
    now.clearRegisters(instruction.clobbers);
    if (instruction.isSafepoint) {
      passSafepoint(instruction);
    } else {
      readState(instruction, instruction.stateRegisters);
    }
    for (int i = 0; i < instruction.outputs.length; i++) {
      if (instruction.outputLocations[i] != Location.NOWHERE) {
        now.set(cellOf(instruction.outputLocations[i]), instruction.outputs[i]);
      }
    }
  }

  private void readInputs(Instruction instruction) {
    int[] fixed = instruction.inputRegisters;
    for (int i = 0; i < instruction.inputs.length; i++) {
      int location = instruction.inputLocations[i];
      boolean mayBeAtHome = (instruction.memoryInputs & 1L << i) != 0;
      if (fixed != null ? location != fixed[i] : Location.isHome(location) && !mayBeAtHome) {
        throw fault("input " + i + " is where the instruction cannot take it");
      }
      if (i == 0 && instruction.updatesFirstInput) {
        copy(instruction.outputLocations[0], location, instruction.inputs[0], "an input");
      } else {
        read(location, instruction.inputs[i], "an input");
      }
    }
  }

  /** A poll may stop or not, so afterwards only what both ways agree on is known. */
  private void passSafepoint(Instruction safepoint) {
    Cells withoutStopping = new Cells(now);
    int[] live = safepoint.live;
    for (int i = 0; i < live.length; i++) {
      if (!Location.isHome(safepoint.liveLocations[i])) {
        copy(Location.homeOf(live[i]), safepoint.liveLocations[i], live[i], "a safepoint");
      }
    }
    now.clearRegisters(registers.all());
    collect(maps.apply(safepoint));
    readState(safepoint, Instruction.NONE);
    for (int i = 0; i < live.length; i++) {
      if (!Location.isHome(safepoint.liveLocations[i])) {
        now.set(safepoint.liveLocations[i], now.get(cellOf(Location.homeOf(live[i]))));
      }
    }
    now.meet(withoutStopping);
  }

  private void collect(SafepointMap map) {
    BitSet references = new BitSet();
    BitSet updated = new BitSet();
    for (int offset : map.values()) {
      int cell = claim(offset, updated);
      references.set(cell);
      if (Arrays.stream(now.get(cell)).noneMatch(value -> values.type(value) == Type.VALUE)) {
        throw fault("the map lists " + describe(cell) + ", and so no word");
      }
    }
    for (int i = 0; i < map.derived().length; i += 2) {
      int cell = claim(map.derived()[i], updated);
      int base = cellAt(map.derived()[i + 1]);
      if (!references.get(base)
          || Arrays.stream(now.get(cell))
              .noneMatch(value -> values.hasBase(value) && now.holds(base, values.base(value)))) {
        throw fault("the map derives " + describe(cell) + ", from a wrong base, " + describe(base));
      }
    }
    for (int cell = FIRST_SLOT; cell < now.count(); cell++) {
      if (!updated.get(cell) && now.get(cell).length > 0) {
        now.retain(cell, this::outlastsCollection);
      }
    }
  }

  private boolean outlastsCollection(int value) {
    return switch (values.type(value)) {
      case INT, FLOAT -> true;
      case POINTER -> values.hasBase(value) && values.base(value) == Values.NO_BASE;
      default -> false;
    };
  }

  private int claim(int offset, BitSet updated) {
    int cell = cellAt(offset);
    if (updated.get(cell)) {
      throw fault("the map lists offset " + offset + " twice");
    }
    updated.set(cell);
    return cell;
  }

  /** Follows the sources that recovery will, not the allocator's summary of them. */
  private void readState(Instruction instruction, int[] inRegisters) {
    if (!seenObjects.isEmpty()) {
      seenObjects.clear();
    }
    FrameState frame = instruction.state == null ? null : instruction.state.frame();
    for (; frame != null; frame = frame.outer()) {
      for (Source source : frame.values()) {
        recover(source, inRegisters);
      }
    }
  }

  private void recover(Source source, int[] inRegisters) {
    switch (source) {
      case Source.Value(int value) -> {
        if (!values.isVariable(value)) {
          throw fault("a state wants v" + value + ", which is no variable");
        }
        int register = Place.registerOf(value, inRegisters);
        read(register >= 0 ? register : Location.homeOf(value), value, "a state");
      }
      case Source.BoxedInteger(Source integer) -> recover(integer, inRegisters);
      case Source.BoxedFloat(Source bits) -> recover(bits, inRegisters);
      case Source.Virtual object -> {
        int fields = seenObjects.add(object) ? object.layout().offsets().length : 0;
        for (int i = 0; i < fields; i++) {
          recover(object.field(i), inRegisters);
        }
      }
      case Source.Constant _, Source.Slot _ -> {}
    }
  }

  private void copy(int to, int from, int value, String reader) {
    int[] contents = read(from, value, reader);
    if (isConstantHome(from)) {
      now.set(registers.scratch);
    }
    now.set(cellOf(to), contents);
  }

  /** All that a location holds, which must include the value. */
  private int[] read(int location, int value, String reader) {
    if (isConstantHome(location) && Location.resident(location) == value) {
      return new int[] {value};
    }
    int cell = cellOf(location);
    if (!now.holds(cell, value)) {
      throw fault(reader + " wants v" + value + " in " + describe(cell));
    }
    return now.get(cell);
  }

  private boolean isConstantHome(int location) {
    return Location.isHome(location) && !values.isVariable(Location.resident(location));
  }

  private int cellOf(int location) {
    if (!Location.isHome(location)) {
      return location;
    }
    int value = Location.resident(location);
    if (slots.slotOf(value) < 0) {
      throw fault("v" + value + " has no slot");
    }
    return FIRST_SLOT + slots.slotOf(value) + (values.isVector(value) ? slots.count() : 0);
  }

  private int cellAt(int offset) {
    int slot = (offset - Frame.offsetOf(0)) / Long.BYTES;
    if (slot < 0 || slot >= slots.count() || offset != Frame.offsetOf(slot)) {
      throw fault("the map lists offset " + offset + ", which is no slot");
    }
    return FIRST_SLOT + slot;
  }

  private String describe(int cell) {
    String name = cell < FIRST_SLOT ? "register " + cell : "slot " + (cell - FIRST_SLOT);
    return name + ", which holds " + Arrays.toString(now.get(cell));
  }

  private IllegalStateException fault(String what) {
    return new IllegalStateException(
        "bad allocation in block " + block.index + " at instruction " + position + ": " + what);
  }
}
