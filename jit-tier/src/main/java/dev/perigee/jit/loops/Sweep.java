package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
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
import java.util.ArrayList;
import java.util.List;

/** The loads and stores that walk one object side by side, so that one pointer serves them all. */
final class Sweep {
  private final ScalarEvolution evolution;
  private final Node base;
  private final Scev.Recurrence offset;
  private final List<Node> accesses = new ArrayList<>();

  private Sweep(ScalarEvolution evolution, Node base, Scev.Recurrence offset) {
    this.evolution = evolution;
    this.base = base;
    this.offset = offset;
  }

  /** At most {@code limit} sweeps; other accesses stay as they are. */
  static List<Sweep> find(ScalarEvolution evolution, int limit) {
    Loop loop = evolution.loop();
    List<Sweep> sweeps = new ArrayList<>();
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        if ((node.op() == Op.LOAD || node.op() == Op.STORE)
            && node.input(0).type() == Type.VALUE
            && !loop.contains(node.input(0).block())
            && evolution.of(node.input(1)) instanceof Scev.Recurrence offset) {
          int at = 0;
          while (at < sweeps.size() && !sweeps.get(at).serves(node.input(0), offset)) {
            at++;
          }
          if (at == sweeps.size() && at < limit) {
            sweeps.add(new Sweep(evolution, node.input(0), offset));
          }
          if (at < limit) {
            sweeps.get(at).accesses.add(node);
          }
        }
      }
    }
    return sweeps;
  }

  List<Node> accesses() {
    return accesses;
  }

  /** Zero if it is no constant. */
  long stride() {
    return offset.step() instanceof Scev.Constant step ? step.value() : 0;
  }

  /** Rewrites the accesses to go through a new phi; returns its clock, for a constant stride. */
  Clock reduce(Preheader preheader) {
    Graph graph = preheader.graph();
    Loop loop = evolution.loop();
    Block header = loop.header();
    Node first = pointerAt(preheader, Algebra.ZERO);
    Node step = Materializer.emit(preheader, offset.step());
    Node pointer = header.add(graph.newNode(Op.PHI, Type.POINTER, first, first));
    Block latch = loop.latches().getFirst();
    Node next = Inserter.atEndOf(graph, latch).pure(Op.DERIVE, pointer, step);
    pointer.setInput(header.predecessors().indexOf(latch), next);
    for (Node access : accesses) {
      long displacement =
          Algebra.offsetOf(evolution.of(access.input(1))) - Algebra.offsetOf(offset);
      access.setInput(0, pointer);
      access.setInput(1, graph.constant(displacement));
    }
    return new Clock(pointer, base, offset.start(), stride());
  }

  Node pointerAt(Builder at, Scev iteration) {
    return at.pure(Op.DERIVE, base, Materializer.emit(at, offset.at(iteration)));
  }

  private boolean serves(Node otherBase, Scev.Recurrence otherOffset) {
    return otherBase == base
        && Algebra.same(Algebra.withoutOffset(offset), Algebra.withoutOffset(otherOffset));
  }
}
