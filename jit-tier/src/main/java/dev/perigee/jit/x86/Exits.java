package dev.perigee.jit.x86;

import static dev.perigee.jit.x86.Operand.context;
import static dev.perigee.jit.x86.Registers.SCRATCH;

import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.stack.SafepointMap;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.code.JavaCall;
import dev.perigee.jit.code.Place;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.machine.State;
import dev.perigee.jit.x86.CodeBuffer.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Emits the places where Java can see a function's frame, and collects their sites. */
final class Exits {
  private record Mark(Label label, X86Instruction instruction) {}

  private record Poll(X86Instruction instruction, Label start, Label back) {}

  private final Assembler assembler;
  private final FrameLayout frame;
  private final Stubs stubs;
  private final List<Mark> sites = new ArrayList<>();
  private final List<Mark> guards = new ArrayList<>();
  private final List<Poll> polls = new ArrayList<>();
  private final List<JavaCall> javaCalls = new ArrayList<>();

  Exits(Assembler assembler, FrameLayout frame, Stubs stubs) {
    this.assembler = assembler;
    this.frame = frame;
    this.stubs = stubs;
  }

  /** Makes the current address, at which the instruction goes on, its site. */
  void mark(X86Instruction instruction) {
    if (!frame.isHelper) {
      sites.add(new Mark(assembler.here(), instruction));
    }
  }

  /** Where a guard goes when it fails. Guards in a row that leave alike share their stub. */
  Label stubFor(X86Instruction guard) {
    if (guards.isEmpty() || !leaveAlike(guards.getLast().instruction, guard)) {
      guards.add(new Mark(new Label(), guard));
    }
    return guards.getLast().label;
  }

  void deoptimize(X86Instruction instruction) {
    assembler.call(stubs.label(Stubs.Name.DEOPTIMIZE));
    mark(instruction);
  }

  void poll(X86Instruction instruction) {
    Label start = new Label();
    assembler.move(SCRATCH, context(Vm.ALLOCATION_TOP));
    assembler.apply(Arithmetic.COMPARE, SCRATCH, context(Vm.POLL_LIMIT));
    assembler.jump(Condition.GREATER, start);
    polls.add(new Poll(instruction, start, assembler.here()));
  }

  /** Jumps instead of calling: the exit never returns here, and a call would upset prediction. */
  void callJava(X86Instruction instruction) {
    int count = instruction.inputs.length;
    for (int i = 0; i < count; i++) {
      assembler.move(context(ExitArea.argument(i)), frame.resolve(instruction, i));
    }
    assembler.moveConstant(context(ExitArea.JAVA_CALL), javaCalls.size());
    javaCalls.add(new JavaCall((Routine.Java) Objects.requireNonNull(instruction.payload), count));
    Label resume = new Label();
    assembler.loadAddress(SCRATCH, resume);
    assembler.jump(stubs.label(Stubs.Name.JAVA));
    assembler.bind(resume);
    mark(instruction);
    for (int location : instruction.outputLocations) {
      if (location != Location.NOWHERE) {
        assembler.move(location, context(ExitArea.RESULT));
      }
    }
  }

  void emitOutOfLine() {
    for (Poll poll : polls) {
      assembler.lines.enter(poll.instruction);
      assembler.bind(poll.start);
      transferLive(poll.instruction, true);
      assembler.call(stubs.label(Stubs.Name.POLL));
      mark(poll.instruction);
      transferLive(poll.instruction, false);
      assembler.jump(poll.back);
    }
    for (Mark guard : guards) {
      assembler.lines.enter(guard.instruction);
      assembler.bind(guard.label);
      deoptimize(guard.instruction);
    }
  }

  List<JavaCall> javaCalls() {
    return javaCalls;
  }

  /** Once the buffer is laid out. */
  List<Place> places() {
    List<Place> places = new ArrayList<>(sites.size());
    for (Mark site : sites) {
      X86Instruction instruction = site.instruction;
      State state = instruction.state;
      @Nullable SafepointMap map = instruction.isSafepoint ? frame.mapOf(instruction.live) : null;
      places.add(
          new Place(
              assembler.buffer.offsetOf(site.label),
              state == null ? null : state.frame(),
              instruction.isSafepoint ? Instruction.NONE : instruction.stateRegisters,
              map,
              instruction.payload instanceof Reason reason ? reason : null));
    }
    return places;
  }

  private void transferLive(X86Instruction poll, boolean save) {
    for (int i = 0; i < poll.live.length; i++) {
      if (!Location.isHome(poll.liveLocations[i])) {
        Operand home = frame.operand(Location.homeOf(poll.live[i]));
        Operand register = Operand.register(poll.liveLocations[i]);
        assembler.move(save ? home : register, save ? register : home);
      }
    }
  }

  private static boolean leaveAlike(X86Instruction a, X86Instruction b) {
    // The first use of a record's own equals would cost milliseconds.
    return a.state == b.state
        && a.stateRegisters == b.stateRegisters
        && a.payload instanceof Reason first
        && b.payload instanceof Reason second
        && first.action() == second.action()
        && first.text().equals(second.text());
  }
}
