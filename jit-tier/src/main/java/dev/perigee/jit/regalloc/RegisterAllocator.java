package dev.perigee.jit.regalloc;

import dev.perigee.jit.code.Place;
import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.IntList;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Move;
import dev.perigee.jit.machine.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Assigns registers in one scan of the blocks in reverse postorder. When none is free it evicts the
 * variable whose next use is furthest, and a variable comes back, to any register, only when an
 * instruction cannot read it from memory: live ranges split wherever that happens. Constants are
 * made afresh at each use. {@link BlockEntries} carries assignments across edges, and moves on the
 * colder edges make up the differences. Then {@link Spills} places the stores, {@link FrameSlots}
 * shares out the frame and {@link MoveWriter} writes the moves.
 */
public final class RegisterAllocator {
  private static final int NONE = -1;

  private final MachineFunction function;
  private final Values values;
  private final RegisterFile registers;
  private final Liveness liveness;
  private final Hints hints;
  private final Spills spills;
  private final Assignment[] entries;
  private final Assignment[] exits;
  private final int[] registerOf;
  private final int[] nextUse;
  private final IntList inRegisters = new IntList();

  private MachineBlock block;
  private Assignment now;
  private List<Instruction> output = List.of();
  private int[] latestStateRegisters = Instruction.NONE;

  private RegisterAllocator(MachineFunction function, RegisterFile registers) {
    this.function = function;
    this.registers = registers;
    values = function.values();
    liveness = new Liveness(function, registers);
    hints = new Hints(function, liveness);
    spills = new Spills(values.count());
    entries = new Assignment[function.blocks().size()];
    exits = new Assignment[entries.length];
    registerOf = new int[values.count()];
    nextUse = new int[values.count()];
    Arrays.fill(registerOf, NONE);
    registerOf[Values.CONTEXT] = registers.context;
    block = function.blocks().getFirst();
    now = new Assignment(registers.count);
  }

  /** Gives every operand a location, and adds the moves that this takes to the blocks. */
  public static FrameSlots allocate(MachineFunction function, RegisterFile registers) {
    return new RegisterAllocator(function, registers).run();
  }

  private FrameSlots run() {
    if (liveness.of(block).liveIn.length > 0) {
      throw new IllegalArgumentException("a value is used where its definition does not dominate");
    }
    BlockEntries chooser = new BlockEntries(function, registers, liveness, hints, exits);
    for (MachineBlock next : function.blocks()) {
      enter(next, chooser.choose(next));
      for (Liveness.Step step : liveness.of(block).steps) {
        allocate(step);
      }
      leave();
    }
    for (MachineBlock from : function.blocks()) {
      if (from.successors.size() == 1) {
        connect(from, from.successors.getFirst());
      }
    }
    FrameSlots slots = new FrameSlots(function, liveness, spills);
    new MoveWriter(function, registers, spills, slots).run(entries);
    return slots;
  }

  private void enter(MachineBlock next, Assignment entry) {
    block = next;
    entries[block.index] = entry;
    now = new Assignment(entry);
    output = new ArrayList<>(block.instructions.size() + 4);
    for (long rest = now.occupied; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      assign(register, now.valueIn(register), now.isDirty(register));
    }
    Liveness.Summary summary = liveness.of(block);
    for (int i = 0; i < summary.liveIn.length; i++) {
      int value = summary.liveIn[i];
      nextUse[value] = summary.distances[i];
      if (liveness.isPhiOf(value, block)) {
        spills.defined(value, block);
        if (registerOf[value] == NONE) {
          spills.reserveHome(value);
        }
      }
    }
  }

  private void leave() {
    block.instructions = output;
    exits[block.index] = now;
    for (int i = 0; i < block.phiInputs.length && !block.isCold(); i++) {
      int input = block.phiInputs[i];
      if (values.isVariable(input) && registerOf[input] != NONE) {
        hints.suggest(block.successors.getFirst().phis[i], registerOf[input]);
      }
    }
    for (long rest = now.occupied; rest != 0; rest &= rest - 1) {
      registerOf[now.valueIn(Long.numberOfTrailingZeros(rest))] = NONE;
    }
  }

  private void allocate(Liveness.Step step) {
    Instruction instruction = step.instruction();
    if (instruction.inputRegisters != null) {
      allocateFixed(step, instruction.inputRegisters);
    } else {
      allocateFreely(step);
    }
    if (instruction.state != null) {
      instruction.stateRegisters = stateRegisters();
    }
    if (instruction.isSafepoint) {
      instruction.liveLocations = new int[instruction.live.length];
      for (int i = 0; i < instruction.live.length; i++) {
        spills.reserveHome(instruction.live[i]);
        instruction.liveLocations[i] = locationOf(instruction.live[i]);
      }
    }
    output.add(instruction);
    for (int value : step.expiring()) {
      release(value);
    }
    for (int i = 0; i < instruction.outputs.length; i++) {
      int value = instruction.outputs[i];
      nextUse[value] = step.afterOutputs()[i];
      if (nextUse[value] != Liveness.DEAD) {
        assign(instruction.outputLocations[i], value, true);
        boolean branches = block.successors.size() > 1 && instruction == lastInstruction();
        spills.defined(value, branches ? block.successors.getFirst() : block);
      }
    }
  }

  private Instruction lastInstruction() {
    return block.instructions.getLast();
  }

  private void allocateFixed(Liveness.Step step, int[] inputRegisters) {
    Instruction instruction = step.instruction();
    ParallelMove arguments = new ParallelMove();
    long sources = now.occupied;
    for (int i = 0; i < inputRegisters.length; i++) {
      int value = instruction.inputs[i];
      arguments.add(inputRegisters[i], locationOf(value), value, false);
    }
    passInputs(step);
    for (long rest = now.occupied & instruction.clobbers; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      int value = now.valueIn(register);
      long refuges = classOf(value) & ~(sources | now.occupied | instruction.clobbers);
      if (refuges != 0 && nextUse[value] < Liveness.NEVER && !block.isCold()) {
        int refuge = registers.preferred(refuges);
        output.add(new Move(refuge, register, value));
        boolean dirty = now.isDirty(register);
        release(value);
        assign(refuge, value, dirty);
      } else {
        evict(register);
      }
    }
    output.add(arguments);
    instruction.inputLocations = inputRegisters;
    instruction.outputLocations = instruction.outputRegisters;
  }

  private void allocateFreely(Liveness.Step step) {
    Instruction instruction = step.instruction();
    int[] inputs = instruction.inputs;
    if (instruction.commutes && prefersSecondInput(step)) {
      swap(inputs);
      swap(step.afterInputs());
    }
    long busy = 0;
    for (int input : inputs) {
      busy |= registerOf[input] == NONE ? 0 : 1L << registerOf[input];
    }
    int[] locations = inputs.length == 0 ? inputs : new int[inputs.length];
    for (int i = 0; i < inputs.length; i++) {
      locations[i] = locationOf(inputs[i]);
      if (Location.isHome(locations[i]) && !staysAtHome(step, i, busy)) {
        int register = take(inputs[i], busy, NONE);
        output.add(new Move(register, locations[i], inputs[i]));
        if (values.isVariable(inputs[i])) {
          assign(register, inputs[i], false);
        }
        busy |= 1L << register;
        locations[i] = register;
      }
    }
    instruction.inputLocations = locations;
    passInputs(step);
    if (instruction.outputs.length > 0) {
      instruction.outputLocations = new int[] {placeOutput(step, busy)};
    }
  }

  private int placeOutput(Liveness.Step step, long inputRegisters) {
    Instruction instruction = step.instruction();
    if (step.afterOutputs()[0] == Liveness.DEAD) {
      return Location.NOWHERE;
    }
    int first = instruction.inputs.length == 0 ? NONE : instruction.inputLocations[0];
    first = Location.isHome(first) ? NONE : first;
    long others = first == NONE ? inputRegisters : inputRegisters & ~(1L << first);
    return take(instruction.outputs[0], instruction.updatesFirstInput ? others : 0, first);
  }

  /** Whether the result is better made in the second input's register than in the first's. */
  private boolean prefersSecondInput(Liveness.Step step) {
    Instruction instruction = step.instruction();
    int first = registerOf[instruction.inputs[0]];
    int second = registerOf[instruction.inputs[1]];
    if (second == NONE || !instruction.updatesFirstInput) {
      return first == NONE && second != NONE;
    }
    return step.afterInputs()[1] == Liveness.DEAD
        && (first == NONE
            || step.afterInputs()[0] != Liveness.DEAD
            || hints.of(instruction.outputs[0]) == second);
  }

  /** An operand that may be read from memory is loaded only if that is free and will pay. */
  private boolean staysAtHome(Liveness.Step step, int index, long busy) {
    Instruction instruction = step.instruction();
    if ((instruction.memoryInputs & 1L << index) == 0) {
      return false;
    }
    int value = instruction.inputs[index];
    int after = step.afterInputs()[index];
    return after == Liveness.DEAD
        || after - nextUse[value] >= Liveness.COLD
        || Long.bitCount(classOf(value) & ~(now.occupied | busy)) <= instruction.inputs.length;
  }

  private void passInputs(Liveness.Step step) {
    int[] inputs = step.instruction().inputs;
    for (int i = 0; i < inputs.length; i++) {
      nextUse[inputs[i]] = step.afterInputs()[i];
      if (nextUse[inputs[i]] == Liveness.DEAD && inputs[i] != Values.CONTEXT) {
        release(inputs[i]);
      }
    }
  }

  /** A free register for a value, outside {@code busy}; makes one if it must. */
  private int take(int value, long busy, int secondChoice) {
    long candidates = classOf(value) & ~busy;
    long free = candidates & ~now.occupied;
    if (free == 0) {
      int victim = furthest(candidates);
      evict(victim);
      return victim;
    }
    int hint = values.isVariable(value) ? hints.of(value) : Hints.NONE;
    if (hint != Hints.NONE && (free & 1L << hint) != 0) {
      return hint;
    }
    if (secondChoice != NONE && (free & 1L << secondChoice) != 0) {
      return secondChoice;
    }
    // The registers that the loop starts with will be wanted back.
    long unclaimed = block.loop == null ? free : free & ~entries[block.loop.index].occupied;
    return registers.preferred(unclaimed != 0 ? unclaimed : free);
  }

  private int furthest(long candidates) {
    int best = NONE;
    long bestScore = -1;
    for (long rest = candidates; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      long score = 2L * nextUse[now.valueIn(register)] + (now.isDirty(register) ? 0 : 1);
      if (score > bestScore) {
        best = register;
        bestScore = score;
      }
    }
    return best;
  }

  private void evict(int register) {
    int value = now.valueIn(register);
    if (now.isDirty(register)) {
      output.add(spills.evict(value, register, block));
    }
    release(value);
  }

  private void assign(int register, int value, boolean dirty) {
    now.put(register, value, dirty);
    registerOf[value] = register;
    hints.assigned(value, register);
  }

  private void release(int value) {
    if (registerOf[value] != NONE) {
      now.free(registerOf[value]);
      registerOf[value] = NONE;
    }
  }

  private int locationOf(int value) {
    return registerOf[value] == NONE ? Location.homeOf(value) : registerOf[value];
  }

  private long classOf(int value) {
    return registers.ofClass(values.isFloat(value));
  }

  /** The same array for as long as nothing changes, so that sites and their stubs can share. */
  private int[] stateRegisters() {
    inRegisters.clear();
    for (long rest = now.occupied; rest != 0; rest &= rest - 1) {
      int register = Long.numberOfTrailingZeros(rest);
      if (liveness.isInSomeState(now.valueIn(register))) {
        inRegisters.add(Place.inRegister(now.valueIn(register), register));
      }
    }
    int[] current = inRegisters.toArray();
    if (!Arrays.equals(current, latestStateRegisters)) {
      latestStateRegisters = current;
    }
    return latestStateRegisters;
  }

  /** Puts, before a jump, the moves from what its block leaves to what the next one expects. */
  private void connect(MachineBlock from, MachineBlock to) {
    Assignment exit = exits[from.index];
    Assignment entry = entries[to.index];
    Instruction jump = from.instructions.removeLast();
    ParallelMove moves = new ParallelMove();
    for (int value : liveness.of(to).liveIn) {
      boolean isPhi = liveness.isPhiOf(value, to);
      int passed = liveness.passed(value, from, to);
      int source = passed == Values.CONTEXT ? registers.context : exit.registerOf(passed);
      int target = entry.registerOf(value);
      boolean dirty = source != NONE && (exit.isDirty(source) || passed == Values.CONTEXT);
      if (!isPhi && dirty && (target == NONE || !entry.isDirty(target))) {
        from.instructions.add(spills.evict(value, source, from));
      }
      if (isPhi || target != NONE) {
        moves.add(
            target == NONE ? Location.homeOf(value) : target,
            source == NONE ? Location.homeOf(passed) : source,
            passed,
            !dirty);
      }
    }
    from.instructions.add(moves);
    from.instructions.add(jump);
  }

  private static void swap(int[] pair) {
    int first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
  }
}
