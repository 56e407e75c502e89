package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Edits of the control-flow graph. */
final class Edges {
  private Edges() {}

  static void jump(Graph graph, Block from, Block to) {
    from.add(graph.newNode(Op.JUMP, Type.VOID));
    from.linkTo(to);
  }

  /** Gives each loop that lacks them a preheader and a single latch; true if any did. */
  static boolean normalize(Graph graph, Loops loops, Dominators dominators) {
    int blocksBefore = graph.blockCount();
    for (Loop loop : loops.all()) {
      Block header = loop.header();
      List<Block> entries = new ArrayList<>();
      for (Block predecessor : header.predecessors()) {
        if (!dominators.dominates(header, predecessor)) {
          entries.add(predecessor);
        }
      }
      if (entries.size() > 1 || entries.getFirst().successors().size() > 1) {
        funnel(graph, entries, header);
      }
      if (loop.latches().size() > 1) {
        funnel(graph, loop.latches(), header);
      }
    }
    return graph.blockCount() > blocksBefore;
  }

  /** Leads all edges from the sources to the target through one new block. */
  static Block funnel(Graph graph, List<Block> sources, Block target) {
    Block funnel = graph.newBlock(0);
    List<Integer> edges = new ArrayList<>();
    for (int edge = target.predecessors().size() - 1; edge >= 0; edge--) {
      Block source = target.predecessors().get(edge);
      if (sources.contains(source)) {
        edges.add(edge);
        target.predecessors().remove(edge);
        source.successors().set(source.successors().indexOf(target), funnel);
        funnel.predecessors().addFirst(source);
        funnel.setFrequency(Math.min(funnel.frequency() + source.frequency(), target.frequency()));
      }
    }
    for (Node phi : target.phis()) {
      Node[] inputs = new Node[edges.size()];
      boolean differ = false;
      for (int i = 0; i < inputs.length; i++) {
        Node input = phi.input(edges.get(i));
        phi.removeInput(edges.get(i));
        inputs[inputs.length - 1 - i] = input;
        differ |= input != inputs[inputs.length - 1];
      }
      phi.addInput(differ ? funnel.add(graph.newNode(Op.PHI, phi.type(), inputs)) : inputs[0]);
    }
    jump(graph, funnel, target);
    return funnel;
  }

  /**
   * Takes a node out of its block and moves what followed it to a new block, which is returned. The
   * old block is left without a terminator.
   */
  static Block splitAround(Graph graph, Node node, Block block) {
    Block rest = graph.newBlock(block.frequency());
    List<Node> tail = block.nodes().subList(block.nodes().indexOf(node), block.nodes().size());
    for (int i = 1; i < tail.size(); i++) {
      rest.add(tail.get(i));
    }
    tail.clear();
    for (Block successor : block.successors()) {
      successor.predecessors().set(successor.predecessors().indexOf(block), rest);
      rest.successors().add(successor);
    }
    block.successors().clear();
    return rest;
  }
}
