package dev.perigee.jit.eval;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Routine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evaluation of one outermost Java method: a helper, or an entry of an instruction. */
class Entry {
  final Emitter out;

  /** Objects allocated from this node on are nobody else's yet. */
  final int firstNode;

  private long writes;
  private boolean usesTransfer;
  private boolean allocatesByInput;

  Entry(Emitter out) {
    this.out = out;
    firstNode = out.graph.nodeCount();
  }

  /** The regions that it may write. */
  final long writes() {
    return writes;
  }

  /** Whether it may read or write the transfer area's memory. */
  final boolean usesTransfer() {
    return usesTransfer;
  }

  /** Whether it may allocate an amount that depends on its input. */
  final boolean allocatesByInput() {
    return allocatesByInput;
  }

  final Node allocate(Path path, Node size) {
    allocatesByInput |= !size.isConstant();
    return out.allocate(path, size);
  }

  final void noteAccess(Region region) {
    usesTransfer |= region == Region.TRANSFER;
  }

  /** For the intrinsics that only a guest instruction may use. */
  InstructionEntry instruction(MethodEvaluator site) {
    throw Bailout.fault(site.method + " needs a guest frame, but is part of a helper");
  }

  final void store(Path path, Node base, Node offset, Node value, Access access, boolean barrier) {
    out.store(path, base, offset, value, access, barrier);
    noteAccess(access.region());
    if (base.op() != Op.ALLOCATE || base.id() < firstNode) {
      path.dirty = true;
      writes |= access.region().mask();
    }
  }

  /** Calls a helper or a boundary method. The arguments are slots. */
  final Node callRoutine(Path path, JavaMethod method, @Nullable Object[] arguments) {
    List<Node> inputs = new ArrayList<>();
    for (Object argument : arguments) {
      if (argument instanceof Node || argument == Activation.FRAME) {
        inputs.add(Activation.node(argument));
      }
    }
    Routine routine;
    boolean touchesTransfer = false;
    if (method.isHelper) {
      boolean takesContext = !inputs.isEmpty() && inputs.getFirst() == out.graph.context();
      HelperRoutine helper = HelperRoutine.of(method, takesContext, out);
      inputs = takesContext ? inputs.subList(1, inputs.size()) : inputs;
      touchesTransfer = helper.usesTransfer();
      allocatesByInput |= helper.allocatesByInput() && method.returnsWord;
      routine = helper;
    } else {
      routine = JavaRoutine.of(method, arguments);
    }
    if (touchesTransfer) {
      usesTransfer = true;
      exposeTransfer(path, (routine.writes() & Region.TRANSFER.mask()) != 0);
    }
    writes |= routine.writes();
    path.dirty |= !method.isPure;
    Node call = out.add(path, Op.CALL_ROUTINE, method.resultType(), inputs.toArray(new Node[0]));
    return call.setPayload(routine).setState(state());
  }

  /** Before code that reads the transfer area in memory, and may write it. */
  void exposeTransfer(Path path, boolean written) {}

  /** The state in which the interpreter would start this entry again. */
  @Nullable Node state() {
    return null;
  }
}
