package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Lets a virtual object pass through a phi. If each edge brings one of the same layout that nothing
 * else refers to, identity cannot be seen, and the phi becomes a virtual object whose fields are
 * phis. A stand-in allocation, which is in no block, names that object.
 */
final class PhiObjects {
  private final Graph graph;
  private final Map<Node, Node> standIns = new HashMap<>();

  /** Must come before tables by node id are sized. */
  PhiObjects(Graph graph) {
    this.graph = graph;
    for (Block block : graph.blocks()) {
      for (Node phi : block.phis()) {
        if (phi.type() == Type.VALUE) {
          Node standIn = graph.newNode(Op.ALLOCATE, Type.VALUE, graph.constant(0));
          standIn.setBlock(block);
          standIns.put(phi, standIn);
        }
      }
    }
  }

  /** The allocation that a node stands for if it turns out to be virtual. */
  Node objectOf(Node node) {
    return node.op() == Op.PHI ? standIns.getOrDefault(node, node) : node;
  }

  /** Whether a phi's input on one edge is a virtual object that only this phi passes on. */
  static boolean isExclusive(
      Node phi, int edge, VirtualObjects objects, Set<Node> live, EscapePlan plan) {
    Node object = plan.valueOf(phi.input(edge));
    Set<Node> others = new HashSet<>(live);
    for (Node other : phi.block().phis()) {
      if (other != phi) {
        objects.reach(plan.valueOf(other.input(edge)), others);
      }
    }
    if (!objects.isVirtual(object)) {
      return false;
    }
    for (VirtualObjects.Field field : objects.objects.get(object).fields()) {
      objects.reach(field.value(), others);
    }
    return !others.contains(object);
  }

  /**
   * Replaces a phi by an object like {@code model}, whose fields are phis with inputs yet unset.
   */
  VirtualObjects.Status virtualize(
      Node phi, Node model, VirtualObjects.Status layout, EscapePlan plan) {
    objectOf(phi).setInput(0, model.input(0));
    plan.replace(phi, objectOf(phi));
    VirtualObjects.Field[] fields = layout.fields().clone();
    for (int i = 0; i < fields.length; i++) {
      Node[] inputs = new Node[phi.inputCount()];
      Arrays.fill(inputs, graph.constant(0));
      fields[i] =
          fields[i].holding(plan.addPhi(phi.block(), fields[i].access().width().type(), inputs));
    }
    return new VirtualObjects.Status(fields, null);
  }
}
