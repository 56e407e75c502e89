package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;

/** Changes to a graph's edges that keep its phis right. */
final class Edits {
  private Edits() {}

  static void removeEdge(Block from, Block to) {
    int index = to.predecessors().indexOf(from);
    to.predecessors().remove(index);
    for (Node phi : to.phis()) {
      phi.removeInput(index);
    }
    from.successors().remove(to);
  }

  /** Replaces a block's terminator by a jump to one of its successors. */
  static void keepOnly(Graph graph, Block block, Block successor) {
    removeEdge(block, block.successors().get(block.successors().getFirst() == successor ? 1 : 0));
    block.nodes().removeLast();
    block.add(graph.newNode(Op.JUMP, Type.VOID));
  }

  /** Puts an empty block on an edge. */
  static Block split(Graph graph, Block from, Block to, double frequency) {
    Block middle = graph.newBlock(frequency);
    middle.add(graph.newNode(Op.JUMP, Type.VOID));
    from.successors().set(from.successors().indexOf(to), middle);
    to.predecessors().set(to.predecessors().indexOf(from), middle);
    middle.predecessors().add(from);
    middle.successors().add(to);
    return middle;
  }

  /** Adds a node at the end of a block, but before a checkpoint that is to stay last. */
  static Node append(Block block, Node node) {
    ArrayList<Node> nodes = block.nodes();
    int at = nodes.size() - 1;
    nodes.add(at > 0 && nodes.get(at - 1).op() == Op.CHECKPOINT ? at - 1 : at, node);
    node.setBlock(block);
    return node;
  }

  /** The same operation on other inputs, in no block yet. */
  static Node copy(Graph graph, Node node, Node... inputs) {
    return graph
        .newNode(node.op(), node.type(), inputs)
        .setImmediate(node.immediate())
        .setPayload(node.payload())
        .setPoint(node.point())
        .setState(node.state());
  }
}
