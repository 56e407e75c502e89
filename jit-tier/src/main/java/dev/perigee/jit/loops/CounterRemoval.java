package dev.perigee.jit.loops;

import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Removes the counters that only states and the code after a loop still use, and recomputes them
 * from a {@link Clock} where they are wanted. That must not cost the hot path anything, so a guard
 * whose state needs one becomes a branch to a cold deoptimization, and a poll a branch to a cold
 * poll.
 */
final class CounterRemoval {
  private static final double COLD = 1e-6;
  private static final Access CONTEXT_FIELD = new Access(Access.Width.I64, Region.CONTEXT);

  private final Graph graph;
  private final CounterUses uses;
  private final Clock clock;
  private final Loop.Exit exit;

  CounterRemoval(Graph graph, CounterUses uses, Clock clock, Loop.Exit exit) {
    this.graph = graph;
    this.uses = uses;
    this.clock = clock;
    this.exit = exit;
  }

  /** Replaces the exit test by one that gives the same answers. */
  static void leaveWhenEqual(Graph graph, TripCount count, Loop.Exit exit, Node phi, Node end) {
    Node test = count.stay().node();
    Inserter at = new Inserter(graph, test);
    Node atEnd = at.pure(Op.EQUAL, phi, end);
    test.replaceWith(count.stay().answer() ? at.not(atEnd) : atEnd);
    at.block().nodes().remove(test);
    count.test().terminator().setInput(0, atEnd);
    List<Block> targets = count.test().successors();
    if (targets.getFirst() != exit.to()) {
      targets.add(targets.removeFirst());
    }
  }

  /** Changes edges, so it waits until all loops have been analysed. */
  void apply() {
    Block afterLoop = Edges.funnel(graph, List.of(exit.from()), exit.to());
    afterLoop.setFrequency(exit.to().frequency());
    for (Node site : uses.sites()) {
      Node cold = uses.isCold(site) ? site : moveToColdPath(site);
      cold.setState(new Recovery(new Inserter(graph, cold)).copy(cold.state()));
    }
    Recovery recovery = new Recovery(Inserter.atEndOf(graph, afterLoop));
    for (Node node : uses.idle()) {
      Block block = Objects.requireNonNull(node.block());
      (node.op() == Op.PHI ? block.phis() : block.nodes()).remove(node);
      node.replaceWith(recovery.recompute(node));
    }
  }

  private Node moveToColdPath(Node site) {
    Block block = Objects.requireNonNull(site.block());
    Block rest = Edges.splitAround(graph, site, block);
    Block cold = graph.newBlock(block.frequency() * COLD);
    boolean isPoll = site.op() == Op.POLL;
    block.add(graph.newNode(Op.BRANCH, Type.VOID, isPoll ? shouldStop(block) : site.input(0)));
    boolean coldOnTrue = isPoll || site.immediate() == 0;
    block.linkTo(coldOnTrue ? cold : rest);
    block.linkTo(coldOnTrue ? rest : cold);
    if (isPoll) {
      cold.add(site);
      Edges.jump(graph, cold, rest);
      return site;
    }
    Node leave = graph.newNode(Op.DEOPTIMIZE, Type.VOID);
    return cold.add(leave.setPayload(site.payload()).setState(site.state()));
  }

  /** The test of {@link Vm#shouldStop}. */
  private Node shouldStop(Block block) {
    Builder at = new Builder(graph);
    at.setBlock(block);
    Node top = at.load(graph.context(), graph.constant(Vm.ALLOCATION_TOP), CONTEXT_FIELD);
    Node limit = at.load(graph.context(), graph.constant(Vm.POLL_LIMIT), CONTEXT_FIELD);
    return at.pure(Op.LESS, limit, top);
  }

  /** Recomputes idle nodes at one place. */
  private final class Recovery {
    private final Builder at;
    private final Scev iteration;
    private final Map<Node, Node> copies = new HashMap<>();

    Recovery(Builder at) {
      this.at = at;
      iteration = clock.iteration(at);
    }

    Node recompute(Node node) {
      Node copy = copies.get(node);
      if (copy == null) {
        copy =
            node.op() == Op.BOX_INTEGER
                ? at.pure(Op.BOX_INTEGER, recomputeIfIdle(node.input(0)))
                : Materializer.emit(at, uses.formOf(node).at(iteration));
        copies.put(node, copy);
      }
      return copy;
    }

    /** An input that has been replaced is its own recomputation. */
    private Node recomputeIfIdle(Node node) {
      return uses.isIdle(node) ? recompute(node) : node;
    }

    /** Copies a whole chain of states, so that each virtual object is still one node in it. */
    @Nullable Node copy(@Nullable Node holder) {
      if (holder == null || copies.containsKey(holder)) {
        return copies.get(holder);
      }
      Node copy =
          graph.newNode(holder.op(), holder.type(), holder.inputs()).setPoint(holder.point());
      copies.put(holder, copy);
      copy.setPayload(holder.payload()).setImmediate(holder.immediate());
      copy.setState(copy(holder.state()));
      for (int i = 0; i < copy.inputCount(); i++) {
        Node value = copy.input(i);
        boolean isVirtual = value.op() == Op.VIRTUAL_OBJECT;
        copy.setInput(i, isVirtual ? Objects.requireNonNull(copy(value)) : recomputeIfIdle(value));
      }
      return copy;
    }
  }
}
