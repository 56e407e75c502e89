package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.scev.ScalarEvolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts four copies of a small, long-running loop's body in a {@link FrontLoop}. They share one
 * test, of a counter that goes down to zero, and have no poll.
 */
public final class Unrolling extends FrontLoop {
  private static final String WHAT = "unroll";
  private static final int COPIES_LOG = 2;
  private static final int COPIES = 1 << COPIES_LOG;
  private static final int MAX_SIZE = 24;
  private static final double LEAST_TRIPS = 32;

  private final Block test;

  private Unrolling(Graph graph, ScalarEvolution evolution) {
    super(graph, evolution, COPIES);
    test = evolution.tripCounts().getFirst().test();
  }

  public static void run(Graph graph, Remarks remarks) {
    if (graph.helper() != null) {
      return;
    }
    LoopForest forest = LoopForest.of(graph);
    List<Unrolling> chosen = new ArrayList<>();
    for (Loop loop : forest.loops().all()) {
      if (loop.children().isEmpty() && !LoopSize.isFinished(loop)) {
        String objection = objectionTo(forest, loop);
        if (objection != null) {
          new LoopRemarks(remarks, loop).declined(WHAT, objection);
        } else {
          new LoopRemarks(remarks, loop).applied(WHAT);
          chosen.add(new Unrolling(graph, forest.evolutions().of(loop)));
        }
      }
    }
    for (Unrolling unrolling : chosen) {
      unrolling.insert();
    }
  }

  private static @Nullable String objectionTo(LoopForest forest, Loop loop) {
    if (LoopSize.of(loop) > MAX_SIZE) {
      return "the body is too large";
    }
    return LoopSize.trips(loop) < LEAST_TRIPS
        ? "the loop is too short"
        : objection(forest, loop, COPIES);
  }

  @Override
  void check(Node total) {}

  @Override
  void strip(Node[] values, Node done, Node size) {
    // The mask changes nothing, but shows later passes that the count is small.
    Node groups = at.pure(Op.SHIFT_RIGHT_UNSIGNED, size, graph.constant(COPIES_LOG));
    Node passes = at.pure(Op.ADD, groups, graph.constant(-1));
    Node first = at.pure(Op.AND, passes, graph.constant(MAX_PASSES - 1));
    Block header = openLoop();
    Node left = newPhi(Type.INT, first);
    Node[] carried = new Node[values.length];
    for (int i = 0; i < values.length; i++) {
      carried[i] = newPhi(phis.get(i).type(), values[i]);
      values[i] = carried[i];
    }
    for (int copy = 0; copy < COPIES; copy++) {
      copyBody(values, header.frequency() / loop.header().frequency());
    }
    Node rest = at.pure(Op.ADD, left, graph.constant(-1));
    closeLoop(header, at.pure(Op.LESS, rest, graph.constant(0)), false);
    left.addInput(rest);
    for (int i = 0; i < values.length; i++) {
      carried[i].addInput(values[i]);
    }
  }

  /** Appends one iteration, which starts with the values and leaves the next one's in them. */
  private void copyBody(Node[] values, double share) {
    Copier copier = new Copier(at);
    for (int i = 0; i < values.length; i++) {
      copier.put(phis.get(i), values[i]);
    }
    Node poll = Polls.of(loop);
    Map<Block, Block> twins = new HashMap<>();
    for (Block block : loop.blocks()) {
      twins.put(block, block == loop.header() ? at.block() : twinOf(block, twins, share));
      at.setBlock(twins.get(block));
      for (Node node : block == loop.header() ? List.<Node>of() : block.phis()) {
        copier.copy(node);
      }
      for (Node node : block.nodes()) {
        if (node != poll && (node != block.terminator() || branches(block))) {
          copier.copy(node);
        }
      }
      if (branches(block)) {
        // Each successor takes its own place when its twin is made.
        at.block().successors().addAll(block.successors());
      }
    }
    at.setBlock(twins.get(loop.latches().getFirst()));
    for (int i = 0; i < values.length; i++) {
      values[i] = copier.get(next(loop, phis.get(i)));
    }
  }

  /** A block that merely follows another shares that one's twin. */
  private Block twinOf(Block block, Map<Block, Block> twins, double share) {
    List<Block> predecessors = block.predecessors();
    if (predecessors.size() == 1 && !branches(predecessors.getFirst()) && block.phis().isEmpty()) {
      return twins.get(predecessors.getFirst());
    }
    Block twin = graph.newBlock(block.frequency() * share);
    for (Block predecessor : predecessors) {
      Block from = twins.get(predecessor);
      if (branches(predecessor)) {
        from.successors().set(from.successors().indexOf(block), twin);
        twin.predecessors().add(from);
      } else {
        Edges.jump(graph, from, twin);
      }
    }
    return twin;
  }

  private boolean branches(Block block) {
    return block != test && block.successors().size() == 2;
  }
}
