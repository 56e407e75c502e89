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

/** The loads and stores that go through one object by one step, so that one pointer serves all. */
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

  /** In bytes. */
  Scev step() {
    return offset.step();
  }

  /** Zero if the step is no constant. */
  long stride() {
    return offset.step() instanceof Scev.Constant step ? step.value() : 0;
  }

  /**
   * Rewrites each access as a pointer that stays put, plus a counter that goes by the step once it
   * is shifted. The pointer is to where that counter would be zero, maybe far outside the object.
   */
  void index(Preheader preheader, Node counter, int shift) {
    Graph graph = preheader.graph();
    Scev scaled = Algebra.multiply(evolution.of(counter), 1L << shift);
    for (Node access : accesses) {
      Scev rest = Algebra.subtract(evolution.of(access.input(1)), scaled);
      Node origin = Materializer.emit(preheader, Algebra.withoutOffset(rest));
      Inserter at = new Inserter(graph, access);
      Node index = at.pure(Op.SHIFT_LEFT, counter, graph.constant(shift));
      access.setInput(0, origin.isConstant(0) ? base : preheader.pure(Op.DERIVE, base, origin));
      access.setInput(1, at.pure(Op.ADD, index, graph.constant(Algebra.offsetOf(rest))));
    }
  }

  /**
   * Rewrites each access as a new phi plus an invariant.
   *
   * @param stepping where the pointer moves on; it must come before the back edge
   * @return the phi's clock, which is of use for a constant stride only
   */
  Clock walk(Preheader preheader, Builder stepping) {
    Graph graph = preheader.graph();
    Loop loop = evolution.loop();
    Block header = loop.header();
    Node first = pointerAt(preheader, Algebra.ZERO);
    Node pointer = header.add(graph.newNode(Op.PHI, Type.POINTER, first, first));
    pointer.setInput(
        header.predecessors().indexOf(loop.latches().getFirst()),
        stepping.pure(Op.DERIVE, pointer, Materializer.emit(preheader, step())));
    for (Node access : accesses) {
      Scev lead = Algebra.subtract(evolution.of(access.input(1)), offset);
      Node distance = Materializer.emit(preheader, Algebra.withoutOffset(lead));
      Node displacement = graph.constant(Algebra.offsetOf(lead));
      access.setInput(0, pointer);
      access.setInput(1, new Inserter(graph, access).pure(Op.ADD, distance, displacement));
    }
    return new Clock(pointer, base, offset.start(), stride());
  }

  Node pointerAt(Builder at, Scev iteration) {
    return at.pure(Op.DERIVE, base, Materializer.emit(at, offset.at(iteration)));
  }

  private boolean serves(Node otherBase, Scev.Recurrence otherOffset) {
    return otherBase == base && Algebra.same(step(), otherOffset.step());
  }
}
