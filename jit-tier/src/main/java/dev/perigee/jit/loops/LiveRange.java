package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Finds the safepoints between a value and one of its uses, by walking back from the use. */
final class LiveRange {
  private final Node value;
  private final boolean callsOnly;
  private final BitSet seen = new BitSet();
  private final List<Block> work = new ArrayList<>();

  private LiveRange(Node value, boolean callsOnly) {
    this.value = value;
    this.callsOnly = callsOnly;
  }

  static boolean crossesSafepoint(Node user, int input) {
    return new LiveRange(user.input(input), false).search(user, input);
  }

  static boolean crossesCall(Node user, int input) {
    return new LiveRange(user.input(input), true).search(user, input);
  }

  /** The node before which an input is read: for a phi, the end of the predecessor. */
  static Node placeOfUse(Node user, int input) {
    return user.op() == Op.PHI
        ? Objects.requireNonNull(user.block()).predecessors().get(input).terminator()
        : user;
  }

  private boolean search(Node user, int input) {
    Node place = placeOfUse(user, input);
    Block block = Objects.requireNonNull(place.block());
    boolean found = scan(block, block.nodes().indexOf(place));
    while (!found && !work.isEmpty()) {
      Block next = work.removeLast();
      found = scan(next, next.nodes().size());
    }
    return found;
  }

  private boolean scan(Block block, int end) {
    for (int i = end - 1; i >= 0; i--) {
      Node node = block.nodes().get(i);
      if (node == value) {
        return false;
      }
      if (callsOnly ? node.op() == Op.CALL : node.op().isSafepoint()) {
        return true;
      }
    }
    for (Block predecessor : block.predecessors()) {
      if (block != value.block() && !seen.get(predecessor.id())) {
        seen.set(predecessor.id());
        work.add(predecessor);
      }
    }
    return false;
  }
}
