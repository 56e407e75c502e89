package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps in a register what one iteration stores and the next loads, as in {@code a[i] = a[i - 1] +
 * x}. The loop's first load moves before it.
 */
public final class CarriedLoads {
  private static final String WHAT = "carry a stored value to the next iteration";

  private CarriedLoads() {}

  /** Returns whether it made a phi of words, which might be unboxed. */
  public static boolean run(Graph graph, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    boolean carriesWords = false;
    for (Loop loop : forest.loops().all()) {
      if (loop.children().isEmpty() && !Polls.callsOrAllocates(loop)) {
        int known = loop.header().phis().size();
        visit(forest, loop, remarks);
        for (Node phi : loop.header().phis().subList(known, loop.header().phis().size())) {
          carriesWords |= phi.type() == Type.VALUE;
        }
      }
    }
    return carriesWords;
  }

  /** Only a load that precedes every test and store is as safe, and the same, before the loop. */
  private static void visit(LoopForest forest, Loop loop, Remarks remarks) {
    for (Node node : List.copyOf(loop.header().nodes())) {
      if (node.op() == Op.GUARD || node.op() == Op.STORE) {
        return;
      }
      Node store = node.op() == Op.LOAD ? onlyStoreTo(node, loop) : null;
      if (store != null && forest.alwaysRuns(Objects.requireNonNull(store.block()), loop)) {
        Scev first = firstOffset(forest.evolutions().of(loop), node, store);
        if (first != null) {
          new LoopRemarks(remarks, loop).applied(node, WHAT);
          carry(forest.graph(), loop, node, store, first);
        }
      }
    }
  }

  /** Null unless one store alone may write the load's region, and it fills a word of the object. */
  private static @Nullable Node onlyStoreTo(Node load, Loop loop) {
    Access access = load.payload(Access.class);
    Node base = load.input(0);
    if (access.width().bytes() != Long.BYTES
        || base.type() != Type.VALUE
        || loop.contains(base.block())) {
      return null;
    }
    Node only = null;
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        if (node.op() == Op.STORE
            && node.payload(Access.class).region().overlaps(access.region())) {
          if (only != null
              || node.input(0) != base
              || node.payload(Access.class).width() != access.width()) {
            return null;
          }
          only = node;
        }
      }
    }
    return only == null || Builder.join(only.input(2).type(), load.type()) != load.type()
        ? null
        : only;
  }

  /** Where the load starts, if it always reads what the iteration before has stored. */
  private static @Nullable Scev firstOffset(ScalarEvolution evolution, Node load, Node store) {
    Scev read = evolution.of(load.input(1));
    Scev written = evolution.of(store.input(1));
    if (read instanceof Scev.Recurrence form) {
      return Algebra.same(Algebra.add(form, form.step()), written) ? form.start() : null;
    }
    return read.isInvariantIn(evolution.loop()) && Algebra.same(read, written) ? read : null;
  }

  private static void carry(Graph graph, Loop loop, Node load, Node store, Scev firstOffset) {
    Preheader preheader = Preheader.of(graph, loop);
    Node offset = Materializer.emit(preheader, firstOffset);
    Node first = preheader.load(load.input(0), offset, load.payload(Access.class));
    Block header = loop.header();
    Node phi = header.add(graph.newNode(Op.PHI, load.type(), first, first));
    phi.setInput(header.predecessors().indexOf(loop.latches().getFirst()), store.input(2));
    header.nodes().remove(load);
    load.replaceWith(phi);
  }
}
