package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.loops.LoopRemarks;
import dev.perigee.jit.loops.LoopSize;
import dev.perigee.jit.loops.Remarks;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies the first iteration of an innermost loop in which an integer turns into a float, as a sum
 * that starts at {@code 0} does. The loop that remains has floats alone, and can be unboxed.
 * Likewise where each iteration replaces an object: the loop then starts with a new one, which
 * escape analysis can keep virtual.
 */
final class Peeling {
  private static final int MAX_SIZE = 320;
  private static final int MAX_LOOPS = 8;

  private Peeling() {}

  /** Must precede escape analysis, since states are copied without their virtual objects. */
  static boolean run(Graph graph, Remarks remarks) {
    int peeled = 0;
    while (peeled < MAX_LOOPS && peelOne(graph, remarks)) {
      peeled++;
    }
    return peeled > 0;
  }

  private static boolean peelOne(Graph graph, Remarks remarks) {
    for (Loop loop : new Loops(graph, new Dominators(graph)).all()) {
      Node phi = changingPhi(loop);
      if (phi != null && LoopSize.of(loop) <= MAX_SIZE) {
        new LoopRemarks(remarks, loop).applied(phi, "peel the first iteration");
        peel(graph, loop);
        return true;
      }
    }
    return false;
  }

  private static @Nullable Node changingPhi(Loop loop) {
    if (!LoopCopy.isPossible(loop)) {
      return null;
    }
    int entry = loop.header().predecessors().indexOf(loop.preheader());
    for (Node phi : loop.header().phis()) {
      Node first = phi.input(entry);
      boolean isInteger =
          first.op() == Op.BOX_INTEGER
              || first.isConstant() && Word.isSmallInteger(first.immediate());
      Node next = phi.input(1 - entry);
      if (phi.type() == Type.VALUE
          && (isInteger && next.op() == Op.BOX_FLOAT
              || first.op() != Op.ALLOCATE && isOnlyCarried(next, loop))) {
        return phi;
      }
    }
    return null;
  }

  /** Whether a value is an object that the loop makes, and neither stores nor passes to a call. */
  private static boolean isOnlyCarried(Node value, Loop loop) {
    if (value.op() != Op.ALLOCATE || !loop.contains(value.block())) {
      return false;
    }
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        boolean passesOn =
            node.op() == Op.STORE || node.op() == Op.CALL || node.op() == Op.CALL_ROUTINE;
        for (int i = node.op() == Op.STORE ? 2 : 0; passesOn && i < node.inputCount(); i++) {
          if (node.input(i) == value
              || node.input(i).op() == Op.PHI && node.input(i).type() == Type.VALUE) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static void peel(Graph graph, Loop loop) {
    Block header = loop.header();
    Block preheader = Objects.requireNonNull(loop.preheader());
    int entry = header.predecessors().indexOf(preheader);
    double share = header.frequency() == 0 ? 0 : preheader.frequency() / header.frequency();
    LoopCopy copy = new LoopCopy(graph, loop, loop.blocks(), share);
    Block again = graph.newBlock(preheader.frequency());
    for (Node phi : header.phis()) {
      copy.start(phi, phi.input(entry));
    }
    copy.copyBody(again);
    copy.enterFrom(again, preheader, copy.nextValues());
    preheader.successors().clear();
    preheader.linkTo(copy.twin(header));
    copy.finish();
  }
}
