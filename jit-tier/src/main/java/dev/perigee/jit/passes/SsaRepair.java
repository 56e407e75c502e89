package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Restores SSA form after blocks have been copied. Each copied value is a variable with several
 * definitions; every use is given the one that reaches it, through new phis where they meet.
 */
final class SsaRepair {
  private final Graph graph;

  /** For each copied value, what it is at the end of the blocks that are known. */
  private final Map<Node, Map<Block, Node>> atEnd = new HashMap<>();

  /** Within one block: each state as its users there should have it. */
  private final Map<Node, Node> states = new HashMap<>();

  private final List<Node> newPhis = new ArrayList<>();
  private final ArrayDeque<Node[]> unfilled = new ArrayDeque<>();

  SsaRepair(Graph graph) {
    this.graph = graph;
  }

  /** Says that at the end of a block, a value that lies elsewhere has been defined anew. */
  void define(Node original, Block block, Node copy) {
    Map<Block, Node> known = atEnd.get(original);
    if (known == null) {
      known = new HashMap<>();
      known.put(original.block(), original);
      atEnd.put(original, known);
    }
    known.put(block, copy);
  }

  /** The graph's blocks must all be reachable. */
  void run() {
    for (Block block : graph.blocks()) {
      for (Node phi : block.phis()) {
        for (int i = 0; i < phi.inputCount(); i++) {
          phi.setInput(i, reaching(phi.input(i), block.predecessors().get(i)));
        }
      }
      states.clear();
      for (Node node : block.nodes()) {
        for (int i = 0; i < node.inputCount(); i++) {
          node.setInput(i, reaching(node.input(i), block));
        }
        node.setState(repairState(node.state(), block));
      }
    }
    while (!unfilled.isEmpty()) {
      Node[] pair = unfilled.poll();
      for (Block predecessor : pair[1].block().predecessors()) {
        pair[1].addInput(reaching(pair[0], predecessor));
      }
    }
    for (Node phi : newPhis) {
      phi.block().add(phi);
    }
  }

  /** A use in a defining block comes after the definition, unless it is a phi's. */
  private Node reaching(Node value, Block user) {
    Map<Block, Node> known = atEnd.get(value);
    if (known == null) {
      return value;
    }
    Block block = user;
    while (!known.containsKey(block) && block.predecessors().size() == 1) {
      block = block.predecessors().getFirst();
    }
    Node found = known.get(block);
    if (found == null) {
      found = graph.newNode(Op.PHI, value.type());
      found.setBlock(block);
      known.put(block, found);
      newPhis.add(found);
      unfilled.add(new Node[] {value, found});
    }
    return found;
  }

  private @Nullable Node repairState(@Nullable Node state, Block user) {
    if (state == null) {
      return null;
    }
    Node repaired = states.get(state);
    if (repaired == null) {
      Node outer = repairState(state.state(), user);
      Node[] values = new Node[state.inputCount()];
      boolean changed = outer != state.state();
      for (int i = 0; i < values.length; i++) {
        values[i] = reaching(state.input(i), user);
        changed |= values[i] != state.input(i);
      }
      repaired = changed ? Edits.copy(graph, state, values).setState(outer) : state;
      states.put(state, repaired);
    }
    return repaired;
  }
}
