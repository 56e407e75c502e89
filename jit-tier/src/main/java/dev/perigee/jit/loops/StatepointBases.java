package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives every pointer the reference that it moves with.
 *
 * <p>A derivation has the base of its source. A merge, that is a phi or a select, starts as unknown
 * and meets the states of its inputs until nothing changes: one base stays that base, and two
 * different ones are a conflict. Only a conflict gets a merge of bases beside it, and that is
 * pruned again if it merges one value or repeats a merge that the graph has.
 *
 * <p>Only the removal of dead code may follow, since no other pass keeps bases right.
 */
public final class StatepointBases {
  private final Graph graph;

  /** In reverse postorder. */
  private final List<Node> pointers = new ArrayList<>();

  /** By pointer id: null for unknown, a reference for a base, any pointer for a conflict. */
  private final @Nullable Node[] states;

  private final List<Node> baseMerges = new ArrayList<>();

  private StatepointBases(Graph graph) {
    this.graph = graph;
    states = new Node[graph.nodeCount()];
    for (Block block : Dominators.reversePostorder(graph)) {
      addPointers(block.phis(), pointers);
      addPointers(block.nodes(), pointers);
    }
  }

  public static void run(Graph graph) {
    if (!hasPointers(graph)) {
      return;
    }
    StatepointBases pass = new StatepointBases(graph);
    pass.solve();
    pass.assignBases();
    pass.prune();
  }

  static boolean hasPointers(Graph graph) {
    List<Node> found = new ArrayList<>();
    for (Block block : graph.blocks()) {
      addPointers(block.nodes(), found);
      addPointers(block.phis(), found);
    }
    return !found.isEmpty();
  }

  private static void addPointers(List<Node> nodes, List<Node> found) {
    for (Node node : nodes) {
      if (node.type() == Type.POINTER) {
        found.add(node);
      }
    }
  }

  private void solve() {
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Node pointer : pointers) {
        Node state = pointer.op() == Op.DERIVE ? stateOf(pointer.input(0)) : meetInputs(pointer);
        changed |= state != states[pointer.id()];
        states[pointer.id()] = state;
      }
    }
  }

  private @Nullable Node stateOf(Node node) {
    return node.type() == Type.POINTER ? states[node.id()] : node;
  }

  /** A merge in conflict has itself for a state. */
  private @Nullable Node meetInputs(Node merge) {
    Node met = null;
    for (int i = firstChoice(merge); i < merge.inputCount(); i++) {
      Node state = stateOf(merge.input(i));
      if (state != null && (state.type() == Type.POINTER || met != null && met != state)) {
        return merge;
      }
      met = state == null ? met : state;
    }
    return met;
  }

  private void assignBases() {
    List<Node> conflicts = new ArrayList<>();
    for (Node pointer : pointers) {
      Node state = Objects.requireNonNull(states[pointer.id()]);
      if (state == pointer) {
        conflicts.add(pointer);
        pointer.setBase(addBaseMerge(pointer));
      } else {
        pointer.setBase(baseOf(state));
      }
    }
    for (Node merge : conflicts) {
      for (int i = firstChoice(merge); i < merge.inputCount(); i++) {
        baseOf(merge).setInput(i, baseOf(merge.input(i)));
      }
    }
  }

  private Node addBaseMerge(Node merge) {
    Node base = graph.newNode(merge.op(), Type.VALUE, merge.inputs());
    baseMerges.add(base);
    return merge.op() == Op.PHI
        ? Objects.requireNonNull(merge.block()).add(base)
        : new Inserter(graph, merge).append(base);
  }

  private static Node baseOf(Node node) {
    return node.type() == Type.POINTER ? Objects.requireNonNull(node.base()) : node;
  }

  private void prune() {
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Node merge : baseMerges) {
        Node simpler = merge.isReplaced() ? null : simplify(merge);
        if (simpler != null) {
          siblingsOf(merge).remove(merge);
          merge.replaceWith(simpler);
          changed = true;
        }
      }
    }
  }

  private static @Nullable Node simplify(Node merge) {
    Node only = null;
    boolean several = false;
    for (int i = firstChoice(merge); i < merge.inputCount(); i++) {
      Node input = merge.input(i);
      if (input != merge) {
        several |= only != null && only != input;
        only = input;
      }
    }
    return several ? earlierTwin(merge) : only;
  }

  private static @Nullable Node earlierTwin(Node merge) {
    List<Node> siblings = siblingsOf(merge);
    for (Node other : siblings.subList(0, siblings.indexOf(merge))) {
      boolean same = other.op() == merge.op() && other.type() == Type.VALUE;
      for (int i = 0; same && i < merge.inputCount(); i++) {
        same = other.input(i) == (merge.input(i) == merge ? other : merge.input(i));
      }
      if (same) {
        return other;
      }
    }
    return null;
  }

  private static List<Node> siblingsOf(Node merge) {
    Block block = Objects.requireNonNull(merge.block());
    return merge.op() == Op.PHI ? block.phis() : block.nodes();
  }

  private static int firstChoice(Node merge) {
    return merge.op() == Op.SELECT ? 1 : 0;
  }
}
