package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a phi that only ever holds one type of number that number unboxed. Types are solved
 * optimistically over each web of phis. A value of unknown type that enters a loop which guards the
 * type anyway is guarded once, before the loop.
 */
final class PhiUnboxing {
  private static final int UNDECIDED = 0;
  private static final int INTEGER = 1;
  private static final int FLOAT = 2;
  private static final int MIXED = INTEGER | FLOAT;

  private final Graph graph;
  private final Dominators dominators;
  private final boolean speculate;
  private final List<Node> phis = new ArrayList<>();
  private final Map<Node, List<Node>> unboxings = new HashMap<>();

  /** By node id: the types that a phi may hold, and those that guards demand of it. */
  private final int[] types;

  private final int[] guarded;

  private PhiUnboxing(Graph graph, boolean speculate) {
    this.graph = graph;
    this.speculate = speculate;
    dominators = new Dominators(graph);
    types = new int[graph.nodeCount()];
    guarded = new int[graph.nodeCount()];
  }

  static boolean run(Graph graph, boolean speculate) {
    PhiUnboxing pass = new PhiUnboxing(graph, speculate);
    pass.survey();
    pass.solve();
    return pass.rewrite();
  }

  private void survey() {
    for (Block block : dominators.reversePostorder()) {
      for (Node phi : block.phis()) {
        if (phi.type() == Type.VALUE) {
          phis.add(phi);
        }
      }
      for (Node node : block.nodes()) {
        if (node.op() == Op.UNBOX_INTEGER || node.op() == Op.UNBOX_FLOAT) {
          unboxings.putIfAbsent(node.input(0), new ArrayList<>(1));
          unboxings.get(node.input(0)).add(node);
        } else if (node.op() == Op.GUARD && node.immediate() == 1) {
          Node test = node.input(0);
          if (test.op() == Op.IS_INTEGER || test.op() == Op.IS_FLOAT) {
            guarded[test.input(0).id()] |= test.op() == Op.IS_INTEGER ? INTEGER : FLOAT;
          }
        }
      }
    }
    // What is demanded of an inner loop's phi is demanded of the outer phi that feeds it.
    for (Node phi : phis.reversed()) {
      if (checkpointOf(phi.block().predecessors().getFirst()) != null
          && phi.input(0).op() == Op.PHI) {
        guarded[phi.input(0).id()] |= guarded[phi.id()];
      }
    }
  }

  private void solve() {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Node phi : phis) {
        int type = types[phi.id()];
        for (int i = 0; i < phi.inputCount(); i++) {
          type |= typeOf(phi, i);
        }
        changed |= type != types[phi.id()];
        types[phi.id()] = type;
      }
    }
  }

  private int typeOf(Node phi, int edge) {
    Node input = phi.input(edge);
    Block from = phi.block().predecessors().get(edge);
    int own = ownType(input);
    if (own != MIXED || input.isAnyConstant()) {
      return own;
    }
    Node unboxed = unboxedAt(input, from);
    if (unboxed != null) {
      return unboxed.op() == Op.UNBOX_INTEGER ? INTEGER : FLOAT;
    }
    // A phi of mixed types is known to be that, so a guard on it would fail.
    boolean guesses =
        speculate
            && checkpointOf(from) != null
            && guarded[phi.id()] != UNDECIDED
            && !holdsNumber(input);
    return guesses ? guarded[phi.id()] : MIXED;
  }

  private int ownType(Node value) {
    if (value.op() == Op.PHI && value.type() == Type.VALUE) {
      return types[value.id()];
    } else if (value.op() == Op.BOX_INTEGER
        || value.isConstant() && Word.isSmallInteger(value.immediate())) {
      return INTEGER;
    }
    return value.op() == Op.BOX_FLOAT || value.isConstant() && Word.isFloat(value.immediate())
        ? FLOAT
        : MIXED;
  }

  private static boolean holdsNumber(Node value) {
    for (int i = 0; value.op() == Op.PHI && i < value.inputCount(); i++) {
      if (value.input(i).isConstant()) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Node unboxedAt(Node value, Block block) {
    for (Node unboxing : unboxings.getOrDefault(value, List.of())) {
      if (dominators.dominates(unboxing.block(), block)) {
        return unboxing;
      }
    }
    return null;
  }

  private static @Nullable Node checkpointOf(Block block) {
    List<Node> nodes = block.nodes();
    return nodes.size() > 1 && nodes.get(nodes.size() - 2).op() == Op.CHECKPOINT
        ? nodes.get(nodes.size() - 2)
        : null;
  }

  private boolean rewrite() {
    List<Node> raws = new ArrayList<>();
    for (Node phi : phis) {
      int type = types[phi.id()];
      if (type == INTEGER || type == FLOAT) {
        Block block = phi.block();
        Node raw =
            graph.newNode(Op.PHI, type == INTEGER ? Type.INT : Type.FLOAT, phi.inputs().clone());
        Node box = graph.newNode(type == INTEGER ? Op.BOX_INTEGER : Op.BOX_FLOAT, Type.VALUE, raw);
        block.phis().set(block.phis().indexOf(phi), raw);
        raw.setBlock(block);
        block.nodes().addFirst(box);
        box.setBlock(block);
        phi.replaceWith(box);
        raws.add(raw);
      }
    }
    for (Node raw : raws) {
      for (int i = 0; i < raw.inputCount(); i++) {
        raw.setInput(
            i, unbox(raw.input(i), raw.type() == Type.INT, raw.block().predecessors().get(i)));
      }
    }
    return !raws.isEmpty();
  }

  private Node unbox(Node value, boolean integer, Block from) {
    if (value.op() == (integer ? Op.BOX_INTEGER : Op.BOX_FLOAT)) {
      return value.input(0);
    } else if (value.isConstant()) {
      return integer
          ? graph.constant(Word.asInteger(value.immediate()))
          : graph.floatConstant(Word.asFloat(value.immediate()));
    }
    Node known = unboxedAt(value, from);
    if (known != null) {
      return known;
    }
    Node test =
        Edits.append(from, graph.newNode(integer ? Op.IS_INTEGER : Op.IS_FLOAT, Type.INT, value));
    Edits.append(from, graph.newNode(Op.GUARD, Type.VOID, test))
        .setImmediate(1)
        .setPayload(new Reason("type at loop entry", Reason.Action.STOP_SPECULATING))
        .setState(Objects.requireNonNull(checkpointOf(from)).state());
    return Edits.append(
        from,
        graph.newNode(
            integer ? Op.UNBOX_INTEGER : Op.UNBOX_FLOAT, integer ? Type.INT : Type.FLOAT, value));
  }
}
