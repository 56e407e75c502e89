package dev.perigee.jit.eval;

import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evaluation of one entry of one guest instruction. */
final class InstructionEntry extends Entry {
  private static final int MAX_KNOWN_VALUES = 512;

  private final Scope scope;
  private final int pc;
  private final Position.Phase phase;
  private final @Nullable Node[] registers;
  private final @Nullable TransferState transfer;
  private final List<Call> calls = new ArrayList<>(0);
  private @Nullable Node state;

  /** A path that ends in a call of {@code closure}, whose code is in slot {@code function}. */
  record Call(Path path, Node closure, Node function, boolean tail) {}

  InstructionEntry(Emitter out, Scope scope, int pc, Position.Phase phase, Path path) {
    super(out);
    this.scope = scope;
    this.pc = pc;
    this.phase = phase;
    scope.moveTo(pc);
    registers = path.shareRegisters();
    boolean takesValues =
        phase == Position.Phase.RESUME || scope.function.instruction(pc).takesValues();
    transfer = takesValues ? path.transfer : null;
    path.transfer = takesValues ? path.transfer : TransferState.IN_MEMORY;
    path.dirty = false;
  }

  /** The paths that return from the entry; those that call are in {@link #calls}. */
  List<Outcome> evaluate(Path path) {
    if (out.guardFailurePeriod > 0) {
      RandomExits.maybeAdd(this, path, out.guardFailurePeriod);
    }
    InstructionNode node = scope.function.instruction(pc);
    String name = phase == Position.Phase.EXECUTE ? "execute" : "resume";
    JavaMethod method = JavaClass.of(node.getClass()).method(name, "(JJ)I");
    Object[] arguments = {node, out.graph.context(), null, Activation.FRAME, null};
    Block start = path.block;
    int position = start.nodes().size();
    boolean mayPoll = path.returned && transfer == null;
    List<Outcome> outcomes = MethodEvaluator.evaluate(this, method, null, path, arguments);
    if (mayPoll && allocatesByInput()) {
      pollAt(start, position, outcomes);
    }
    return outcomes;
  }

  /** A deep recursion makes no call and closes no loop as it returns, yet may allocate much. */
  private void pollAt(Block block, int position, List<Outcome> outcomes) {
    Node poll = out.graph.newNode(Op.POLL, Type.VOID).setState(state());
    poll.setBlock(block);
    block.nodes().add(position, poll);
    for (Outcome outcome : outcomes) {
      outcome.path().returned = false;
    }
  }

  List<Call> calls() {
    return calls;
  }

  @Override
  InstructionEntry instruction(MethodEvaluator site) {
    return this;
  }

  @Override
  Node state() {
    if (state == null) {
      state = scope.state(pc, phase, registers, transfer);
    }
    return state;
  }

  void deoptimize(Path path, String where, boolean invalidates) {
    if (path.dirty) {
      throw Bailout.fault(where + " guards after an effect");
    }
    Reason reason =
        new Reason(
            where,
            invalidates ? Reason.Action.RECOMPILE : Reason.Action.KEEP,
            firstNode,
            out.graph.nodeCount());
    // The path may have come straight from a hot block, which keeps its own frequency.
    Block exit = out.graph.newBlock(0);
    if (path.block.nodes().isEmpty()) {
      path.block.setFrequency(0);
    }
    out.jump(path, exit);
    path.block = exit;
    out.add(path, Op.DEOPTIMIZE, Type.VOID).setPayload(reason).setState(state());
  }

  void call(Path path, Node closure, Node function, boolean tail) {
    calls.add(new Call(path, closure, function, tail));
  }

  Node getTransferValue(Path path, Node index) {
    if (isTracked(index)) {
      return out.transferValue(path, (int) index.immediate());
    }
    exposeTransfer(path, false);
    return out.load(path, out.graph.context(), offsetOf(path, index), Emitter.TRANSFER_VALUE);
  }

  void setTransferValue(Path path, Node index, Node value) {
    if (isTracked(index)) {
      path.transfer = path.transfer.with((int) index.immediate(), value);
      return;
    }
    exposeTransfer(path, true);
    store(path, out.graph.context(), offsetOf(path, index), value, Emitter.TRANSFER_VALUE, false);
  }

  private static boolean isTracked(Node index) {
    return index.isConstant() && Word.below(index.immediate(), MAX_KNOWN_VALUES);
  }

  private Node offsetOf(Path path, Node index) {
    Builder builder = out.at(path);
    Node scaled = builder.pure(Op.MULTIPLY, index, out.constant(Long.BYTES));
    return builder.pure(Op.ADD, scaled, out.constant(Vm.TRANSFER));
  }

  @Override
  void exposeTransfer(Path path, boolean written) {
    out.flushTransfer(path);
    // What the instruction was given in memory must still be there if it runs again.
    path.dirty |=
        transfer != null && !transfer.isAllKnown() && (written || path.transfer != transfer);
    path.transfer = written ? TransferState.IN_MEMORY : path.transfer;
  }
}
