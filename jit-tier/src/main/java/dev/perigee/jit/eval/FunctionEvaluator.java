package dev.perigee.jit.eval;

import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.guest.Program;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.machine.State;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates one activation of a guest function, instruction by instruction. */
final class FunctionEvaluator extends Flow<Flow.State> {
  private final Program program;
  private final Inliner inliner;
  private final Scope scope;
  private final GuestFunction function;

  /** The paths that return, with their results in the transfer area. */
  private final List<Path> returns = new ArrayList<>();

  FunctionEvaluator(Emitter out, Program program, Inliner inliner, Scope scope) {
    super(out);
    this.program = program;
    this.inliner = inliner;
    this.scope = scope;
    function = scope.function;
  }

  /** Runs from {@code pc} with the path's registers, and gives the paths that return. */
  List<Path> evaluate(Path path, int pc) {
    State start = new State(path);
    start.pc = -1;
    schedule(start, pc);
    run();
    return returns;
  }

  @Override
  int lastBackEdge(int pc) {
    return function.loopEnd(pc);
  }

  @Override
  void prune(State state) {
    state.path.keepOnly(function.liveBefore(state.pc));
    if (!function.instruction(state.pc).takesValues()) {
      state.path.transfer = TransferState.IN_MEMORY;
    }
  }

  @Override
  boolean canMerge(State a, State b) {
    return true;
  }

  @Override
  State merge(List<State> states) {
    out.join(pathsOf(states));
    return states.getFirst();
  }

  @Override
  @Nullable Node[] openLoop(State state, int end) {
    Path path = state.path;
    scope.moveTo(state.pc);
    out.add(path, Op.CHECKPOINT, Type.VOID).setState(stateBefore(state.pc, path));
    newHeader(path, scope.frequency(state.pc));
    BitSet changing = (BitSet) function.writtenIn(state.pc, end).clone();
    changing.and(function.liveBefore(state.pc));
    Node[] phis = new Node[function.registerCount()];
    for (int register = changing.nextSetBit(0);
        register >= 0;
        register = changing.nextSetBit(register + 1)) {
      phis[register] = out.add(path, Op.PHI, Type.VALUE, out.orNil(path.get(register)));
      path.set(register, phis[register]);
    }
    poll(path, state.pc);
    return phis;
  }

  private void poll(Path path, int pc) {
    out.add(path, Op.POLL, Type.VOID).setState(stateBefore(pc, path));
    path.returned = false;
  }

  private Node stateBefore(int pc, Path path) {
    return scope.state(pc, Position.Phase.EXECUTE, path.shareRegisters(), null);
  }

  @Override
  Node valueOf(State state, int register) {
    return out.orNil(state.path.get(register));
  }

  @Override
  void advance(State state) {
    Path path = state.path;
    InstructionEntry entry =
        new InstructionEntry(out, scope, state.pc, Position.Phase.EXECUTE, path);
    if (function.instruction(state.pc).executions() == 0) {
      entry.deoptimize(path, Reason.NEVER_REACHED, true);
      return;
    }
    if (path.block.nodes().isEmpty()) {
      path.block.setFrequency(scope.frequency(state.pc));
    }
    finish(state, entry, path);
  }

  /**
   * Evaluates an entry of the instruction at which {@code origin} stands, and all that it calls.
   */
  private void finish(State origin, InstructionEntry entry, Path path) {
    for (Outcome outcome : entry.evaluate(path)) {
      Node next = Activation.node(outcome.value());
      if (!next.isConstant() || next.immediate() < Control.RETURN) {
        throw Bailout.fault(
            function.instruction(origin.pc).getClass() + " has no constant successor");
      } else if (next.immediate() == Control.RETURN) {
        returns.add(outcome.path());
      } else {
        goOn(origin, outcome.path(), (int) next.immediate());
      }
    }
    for (InstructionEntry.Call call : entry.calls()) {
      double frequency = scope.frequency(origin.pc) / entry.calls().size();
      for (Path back : call(call, origin.pc, frequency)) {
        back.block.setFrequency(back.block.nodes().isEmpty() ? frequency : back.block.frequency());
        finish(
            origin, new InstructionEntry(out, scope, origin.pc, Position.Phase.RESUME, back), back);
      }
    }
  }

  private void goOn(State origin, Path path, int next) {
    if (origin.pc == 0 && scope.parent == null && !function.instruction(next).takesValues()) {
      poll(path, next);
    }
    if (path.block.nodes().isEmpty() && path.block.predecessors().size() == 1) {
      path.block.setFrequency(Math.min(path.block.frequency(), scope.frequency(next)));
    }
    State state = new State(path);
    state.pc = origin.pc;
    state.loop = origin.loop;
    schedule(state, next);
  }

  /** Gives the paths on which the results come back to this frame. */
  private List<Path> call(InstructionEntry.Call call, int pc, double frequency) {
    SourcePoint point = scope.moveTo(pc);
    Path path = call.path();
    Node[] registers = path.shareRegisters();
    Node waiting =
        call.tail() ? scope.waiting : scope.state(pc, Position.Phase.RESUME, registers, null);
    GuestFunction callee =
        call.function().isConstant() ? program.functionAt((int) call.function().immediate()) : null;
    List<Path> results;
    if (inliner.admit(point, callee, scope, frequency) && out.relyOn(callee.alive())) {
      path.setRegisters(new Node[callee.registerCount()]);
      path.set(GuestFunction.CLOSURE_REGISTER, call.closure());
      Scope inner = new Scope(out, callee, scope, waiting, call.tail(), frequency);
      results = new FunctionEvaluator(out, program, inliner, inner).evaluate(path, 0);
    } else {
      results =
          emitCall(
              call, callee == null ? call.function() : out.constant(callee.entrySlot()), waiting);
    }
    if (call.tail()) {
      returns.addAll(results);
      return List.of();
    }
    for (Path result : results) {
      result.setRegisters(registers);
    }
    return joinByResults(results);
  }

  private List<Path> emitCall(InstructionEntry.Call call, Node slot, @Nullable Node waiting) {
    Path path = call.path();
    Node[] inputs = out.outgoing(path, slot, call.closure());
    if (waiting == null) {
      out.add(path, Op.TAIL_CALL, Type.VOID, inputs);
      return List.of();
    }
    out.add(path, Op.CALL, Type.VOID, inputs).setState(waiting).setImmediate(call.tail() ? 1 : 0);
    out.receive(path);
    path.returned = true;
    return List.of(path);
  }

  private List<Path> joinByResults(List<Path> paths) {
    List<List<Path>> groups = new ArrayList<>();
    for (Path path : paths) {
      int at = 0;
      while (at < groups.size() && !groups.get(at).getFirst().transfer.canMerge(path.transfer)) {
        at++;
      }
      if (at == groups.size()) {
        groups.add(new ArrayList<>());
      }
      groups.get(at).add(path);
    }
    List<Path> joined = new ArrayList<>();
    for (List<Path> group : groups) {
      joined.add(group.size() == 1 ? group.getFirst() : out.join(group));
    }
    return joined;
  }
}
