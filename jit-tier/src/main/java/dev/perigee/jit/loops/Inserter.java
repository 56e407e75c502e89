package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import java.util.List;
import java.util.Objects;

/** A builder for a block that is already complete: it puts its nodes before a given one. */
class Inserter extends Builder {
  private final Node next;

  Inserter(Graph graph, Node next) {
    super(graph);
    this.next = next;
    setBlock(Objects.requireNonNull(next.block()));
  }

  static Inserter atEndOf(Graph graph, Block block) {
    return new Inserter(graph, block.terminator());
  }

  @Override
  protected Node append(Node node) {
    List<Node> nodes = block().nodes();
    nodes.add(nodes.lastIndexOf(next), node);
    node.setBlock(block());
    return node;
  }
}
