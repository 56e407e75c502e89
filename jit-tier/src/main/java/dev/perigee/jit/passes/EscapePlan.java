package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The edits that one walk of escape analysis has decided on. */
final class EscapePlan {
  private final Graph graph;
  private final Map<Block, List<Node>> code = new HashMap<>();
  private final List<Node> phis = new ArrayList<>();
  private final @Nullable Node[] replacements;
  private final List<Rewrite> rewrites = new ArrayList<>();

  private record Rewrite(Node node, Node[] inputs, @Nullable Node state) {}

  EscapePlan(Graph graph) {
    this.graph = graph;
    replacements = new Node[graph.nodeCount()];
  }

  /** The block's new list of nodes. */
  List<Node> code(Block block) {
    code.putIfAbsent(block, new ArrayList<>());
    return code.get(block);
  }

  Node addPhi(Block block, Type type, Node... inputs) {
    Node phi = graph.newNode(Op.PHI, type, inputs);
    phi.setBlock(block);
    phis.add(phi);
    return phi;
  }

  /** The value may be an allocation that is being followed. */
  void replace(Node node, Node value) {
    replacements[node.id()] = value;
  }

  Node valueOf(Node node) {
    Node replacement = node.id() < replacements.length ? replacements[node.id()] : null;
    return replacement == null ? node : replacement;
  }

  void rewrite(Node node, Node[] inputs, @Nullable Node state) {
    rewrites.add(new Rewrite(node, inputs, state));
  }

  void apply() {
    for (Rewrite rewrite : rewrites) {
      rewrite.node().setInputs(rewrite.inputs());
      rewrite.node().setState(rewrite.state());
    }
    for (Block block : graph.blocks()) {
      for (Node node : block.nodes()) {
        node.replaceWith(valueOf(node));
      }
      for (Node phi : List.copyOf(block.phis())) {
        if (valueOf(phi) != phi) {
          block.phis().remove(phi);
        }
      }
      block.nodes().clear();
      for (Node node : code(block)) {
        block.add(node);
      }
    }
    for (Node phi : phis) {
      phi.block().add(phi);
    }
  }
}
