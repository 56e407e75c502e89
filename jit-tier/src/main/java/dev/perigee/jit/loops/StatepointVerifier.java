package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks that no address goes stale at a safepoint, without repeating the analysis of bases.
 *
 * <p>Each pointer's base is checked against its inputs' bases alone; by induction over a run, all
 * are then right, wherever they are live. An integer computed from a reference is not relocated, so
 * no safepoint may lie on any chain from that reference to an access that goes through the integer.
 */
public final class StatepointVerifier {
  private final Graph graph;
  private final Dominators dominators;
  private final List<Node> nodes = new ArrayList<>();

  /** The integers that depend on where an object lies. */
  private final BitSet addresses = new BitSet();

  private final BitSet checked = new BitSet();

  private StatepointVerifier(Graph graph) {
    this.graph = graph;
    dominators = new Dominators(graph);
    for (Block block : dominators.reversePostorder()) {
      nodes.addAll(block.phis());
      nodes.addAll(block.nodes());
    }
  }

  /** Throws an {@link IllegalStateException} at the first fault. A helper has no safepoints. */
  public static void verify(Graph graph) {
    if (graph.helper() != null) {
      return;
    }
    StatepointVerifier verifier = new StatepointVerifier(graph);
    verifier.findAddresses();
    for (Node node : verifier.nodes) {
      if (node.type() == Type.POINTER) {
        verifier.checkBase(node);
      }
      verifier.checkVectors(node);
      if (node.op() == Op.LOAD || node.op() == Op.STORE || node.op() == Op.DERIVE) {
        verifier.checkFresh(node, node.input(0).isConstant() ? 1 : 0);
      }
    }
  }

  /** No map describes lanes, so a reference in one would go stale unseen. */
  private void checkVectors(Node user) {
    for (int i = 0; i < user.inputCount(); i++) {
      if (user.input(i).type() == Type.VECTOR && LiveRange.crossesSafepoint(user, i)) {
        throw fault(user.input(i), "is a vector that lives across a safepoint");
      }
    }
  }

  private void checkBase(Node pointer) {
    Node base = pointer.base();
    if (base == null || base.type() != Type.VALUE) {
      throw fault(pointer, "has no reference for a base");
    }
    if (!isDefinedBy(base, pointer)) {
      throw fault(pointer, "is defined before its base");
    }
    boolean right =
        switch (pointer.op()) {
          case DERIVE -> baseOf(pointer.input(0)) == base;
          case SELECT -> {
            boolean parallel = base.op() == Op.SELECT && base.input(0) == pointer.input(0);
            yield allHaveBase(pointer, 1) || parallel && mergesInStep(pointer, base, 1);
          }
          case PHI -> {
            boolean parallel = base.op() == Op.PHI && base.block() == pointer.block();
            yield parallel ? mergesInStep(pointer, base, 0) : allHaveBase(pointer, 0);
          }
          default -> false;
        };
    if (!right) {
      throw fault(pointer, "may point into another object than its base");
    }
  }

  private boolean isDefinedBy(Node base, Node pointer) {
    Block home = base.block();
    Block block = Objects.requireNonNull(pointer.block());
    if (home == null) {
      return base.op() == Op.HEAP_CONSTANT;
    }
    boolean listed = home.phis().contains(base) || home.nodes().contains(base);
    return listed
        && dominators.dominates(home, block)
        && (home != block || home.nodes().indexOf(base) <= home.nodes().indexOf(pointer));
  }

  private static boolean allHaveBase(Node merge, int first) {
    boolean right = true;
    for (int i = first; i < merge.inputCount(); i++) {
      right &= baseOf(merge.input(i)) == merge.base();
    }
    return right;
  }

  private static boolean mergesInStep(Node merge, Node base, int first) {
    boolean right = true;
    for (int i = first; i < merge.inputCount(); i++) {
      right &= baseOf(merge.input(i)) == base.input(i);
    }
    return right;
  }

  private static @Nullable Node baseOf(Node node) {
    return node.type() == Type.POINTER ? node.base() : node;
  }

  private void findAddresses() {
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Node node : nodes) {
        if (!addresses.get(node.id()) && isAddress(node)) {
          addresses.set(node.id());
          changed = true;
        }
      }
    }
  }

  private boolean isAddress(Node node) {
    boolean passesBits =
        switch (node.op()) {
          case ADD, MULTIPLY, AND, OR, XOR, PHI, SELECT -> true;
          case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> true;
          // A distance within one object survives its move.
          case SUBTRACT -> baseOf(node.input(0)) != baseOf(node.input(1));
          default -> false;
        };
    for (int i = 0; passesBits && node.type() == Type.INT && i < node.inputCount(); i++) {
      Node input = node.input(i);
      if (input.type() == Type.VALUE || input.type() == Type.POINTER || addresses.get(input.id())) {
        return true;
      }
    }
    return false;
  }

  private void checkFresh(Node user, int input) {
    Node address = user.input(input);
    if (!addresses.get(address.id())) {
      return;
    }
    if (LiveRange.crossesSafepoint(user, input)) {
      throw fault(address, "is an integer that serves as an address across a safepoint");
    }
    if (!checked.get(address.id())) {
      checked.set(address.id());
      for (int i = 0; i < address.inputCount(); i++) {
        checkFresh(address, i);
      }
    }
  }

  private IllegalStateException fault(Node node, String complaint) {
    return new IllegalStateException(
        "'" + Printer.print(node) + "' " + complaint + "\n" + Printer.print(graph));
  }
}
