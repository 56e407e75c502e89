package dev.perigee.jit.eval;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.ir.Type;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One activation of a guest function within a graph: the root, or an inlined call. */
final class Scope {
  final GuestFunction function;

  /** The activation whose code made the call, even if that was a tail call. */
  final @Nullable Scope parent;

  /** The state of the frame that waits for the results; null if they leave the graph. */
  final @Nullable Node waiting;

  final int depth;
  private final Emitter out;
  private final @Nullable SourcePoint call;
  private @Nullable SourcePoint point;
  private final boolean tailCalled;
  private final double frequencyPerExecution;

  Scope(
      Emitter out,
      GuestFunction function,
      @Nullable Scope parent,
      @Nullable Node waiting,
      boolean tailCalled,
      double frequency) {
    this.out = out;
    this.function = function;
    this.parent = parent;
    this.waiting = waiting;
    this.tailCalled = tailCalled;
    call = parent == null ? null : parent.point;
    depth = parent == null ? 0 : parent.depth + 1;
    frequencyPerExecution = frequency / Math.max(1, function.instruction(0).executions());
  }

  /** Makes an instruction the source of the nodes that follow, and of the scopes that it calls. */
  SourcePoint moveTo(int pc) {
    if (point == null || point.pc() != pc) {
      point = new SourcePoint(call, function, pc);
    }
    out.graph.setPoint(point);
    return point;
  }

  /** How often an instruction runs for each entry to the graph. */
  double frequency(int pc) {
    return function.instruction(pc).executions() * frequencyPerExecution;
  }

  /** A state of the live registers and, unless it is null, of the transfer area. */
  Node state(
      int pc, Position.Phase phase, @Nullable Node[] registers, @Nullable TransferState transfer) {
    BitSet live =
        phase == Position.Phase.EXECUTE ? function.liveBefore(pc) : function.liveDuringCall(pc);
    int most = live.cardinality() + (transfer == null ? 0 : transfer.known().length + 1);
    int[] homes = new int[most];
    Node[] values = new Node[most];
    int size = 0;
    for (int register = live.nextSetBit(0);
        register >= 0;
        register = live.nextSetBit(register + 1)) {
      if (registers[register] != null && !registers[register].isConstant(Word.NIL)) {
        homes[size] = register;
        values[size++] = registers[register];
      }
    }
    if (transfer != null && transfer.count() != null) {
      homes[size] = Position.TRANSFER_COUNT;
      values[size++] = transfer.count();
    }
    for (int index = 0; transfer != null && index < transfer.known().length; index++) {
      if (transfer.known()[index] != null) {
        homes[size] = Position.transferHome(index);
        values[size++] = transfer.known()[index];
      }
    }
    Position position = new Position(function, pc, phase, tailCalled, Arrays.copyOf(homes, size));
    return out.graph
        .newNode(Op.STATE, Type.VOID, Arrays.copyOf(values, size))
        .setPayload(position)
        .setState(waiting);
  }
}
