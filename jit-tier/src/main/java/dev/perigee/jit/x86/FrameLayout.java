package dev.perigee.jit.x86;

import dev.perigee.gc.stack.Frame;
import dev.perigee.gc.stack.SafepointMap;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.machine.IntList;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Values;
import dev.perigee.jit.regalloc.FrameSlots;
import java.util.Arrays;

/** Where locations are: a guest function's slots in its frame, a helper's on the native stack. */
final class FrameLayout {
  final boolean isHelper;
  private final Values values;
  private final FrameSlots slots;
  private SafepointMap latestMap = new SafepointMap(new int[0], new int[0]);

  FrameLayout(MachineFunction function, FrameSlots slots) {
    isHelper = function.helper() != null;
    values = function.values();
    this.slots = slots;
  }

  int size() {
    return offsetOfSlot(slots.count());
  }

  /** The offset of each value's slot, for a guest function. */
  int[] homes() {
    int[] homes = new int[isHelper ? 0 : values.count()];
    for (int value = 0; value < homes.length; value++) {
      homes[value] = offsetOf(value);
    }
    return homes;
  }

  Operand operand(int location, int bytes) {
    if (location == Location.VECTOR_SCRATCH) {
      return Operand.context(ExitArea.vectorSpill(0));
    } else if (!Location.isHome(location)) {
      return Operand.register(location, bytes);
    }
    int value = Location.resident(location);
    if (values.isVector(value)) {
      return Operand.context(ExitArea.vectorSpill(1 + slots.slotOf(value)));
    }
    return switch (values.kind(value)) {
      case CONSTANT -> Operand.pooled(values.bits(value));
      case SLOT -> Operand.context(values.bits(value));
      case CONTEXT -> Operand.register(Registers.VM, bytes);
      case VARIABLE -> Operand.memory(isHelper ? Registers.RSP : Registers.FRAME, offsetOf(value));
    };
  }

  Operand operand(int location) {
    return operand(location, Long.BYTES);
  }

  /** One of an allocated instruction's operands. */
  Operand resolve(X86Instruction instruction, int index) {
    Operand operand = instruction.operands[index];
    int[] inputs = instruction.inputLocations;
    return switch (operand.kind()) {
      case OUTPUT -> operand(instruction.outputLocations[0], operand.size());
      case INPUT -> operand(inputs[operand.register()], operand.size());
      case INPUT_ADDRESS ->
          Operand.memory(
              inputs[operand.register()],
              operand.index() == Operand.NONE ? Operand.NONE : inputs[operand.index()],
              operand.size(),
              operand.number());
      default -> operand;
    };
  }

  /** The map of a safepoint at which these variables are live and at home. */
  SafepointMap mapOf(int[] live) {
    IntList references = new IntList();
    IntList derived = new IntList();
    for (int value : live) {
      if (values.type(value) == Type.VALUE) {
        references.add(offsetOf(value));
      } else if (values.base(value) != Values.NO_BASE) {
        derived.add(offsetOf(value));
        derived.add(offsetOf(values.base(value)));
      }
    }
    SafepointMap map = new SafepointMap(references.toArray(), derived.toArray());
    Arrays.sort(map.values());
    if (!Arrays.equals(map.values(), latestMap.values())
        || !Arrays.equals(map.derived(), latestMap.derived())) {
      latestMap = map;
    }
    return latestMap;
  }

  private int offsetOf(int value) {
    return offsetOfSlot(slots.slotOf(value));
  }

  private int offsetOfSlot(int slot) {
    return isHelper ? slot * Long.BYTES : Frame.offsetOf(slot);
  }
}
