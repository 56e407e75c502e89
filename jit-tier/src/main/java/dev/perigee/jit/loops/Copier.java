package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies nodes and their states, with each input replaced by its latest copy. */
final class Copier {
  private final Map<Node, Node> copies = new HashMap<>();
  private final Builder at;

  Copier(Builder at) {
    this.at = at;
  }

  void put(Node original, Node copy) {
    copies.put(original, copy);
  }

  /** A node that has no copy stands for itself. */
  Node get(Node original) {
    return copies.getOrDefault(original, original);
  }

  /** Appends a copy to the builder's block; a pure node or a guard may fold instead. */
  void copy(Node node) {
    at.graph().setPoint(node.point());
    Node[] inputs = node.inputs();
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = get(inputs[i]);
    }
    if (node.op() == Op.GUARD && inputs[0].isConstant(node.immediate())) {
      return;
    }
    Node copy;
    if (node.op().kind() == Op.Kind.PURE && node.immediate() == 0) {
      copy = at.pure(node.op(), inputs);
    } else {
      copy = at.block().add(like(node, inputs).setState(copyHeld(node.state())));
    }
    put(node, copy);
  }

  /** A state, or what one holds. Each is copied once, so a virtual object is still one node. */
  private @Nullable Node copyHeld(@Nullable Node node) {
    if (node == null) {
      return null;
    }
    if (node.isBox()) {
      return like(node, get(node.input(0)));
    }
    if (node.op() != Op.STATE && node.op() != Op.VIRTUAL_OBJECT || copies.containsKey(node)) {
      return get(node);
    }
    Node copy = like(node, node.inputs());
    put(node, copy);
    copy.setState(copyHeld(node.state()));
    for (int i = 0; i < node.inputCount(); i++) {
      copy.setInput(i, Objects.requireNonNull(copyHeld(node.input(i))));
    }
    return copy;
  }

  private Node like(Node node, Node... inputs) {
    Node copy = at.graph().newNode(node.op(), node.type(), inputs).setPoint(node.point());
    return copy.setPayload(node.payload()).setImmediate(node.immediate());
  }
}
