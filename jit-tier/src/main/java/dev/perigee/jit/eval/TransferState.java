package dev.perigee.jit.eval;

import dev.perigee.jit.ir.Node;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The transfer area as the evaluator has it. Immutable. What it does not know is in memory.
 *
 * @param known by index; entries may be null
 */
record TransferState(@Nullable Node count, @Nullable Node[] known) {
  static final TransferState IN_MEMORY = new TransferState(null, new Node[0]);

  /** The count, if it is a constant, or -1. */
  int constantCount() {
    return count != null && count.isConstant() ? (int) count.immediate() : -1;
  }

  /** Whether nothing of it is only in memory. */
  boolean isAllKnown() {
    return constantCount() == known.length && !Arrays.asList(known).contains(null);
  }

  @Nullable Node at(int index) {
    return index < known.length ? known[index] : null;
  }

  TransferState with(int index, Node value) {
    Node[] more = Arrays.copyOf(known, Math.max(known.length, index + 1));
    more[index] = value;
    return new TransferState(count, more);
  }

  TransferState withCount(Node value) {
    boolean drops =
        value.isConstant() && value.immediate() >= 0 && value.immediate() < known.length;
    return new TransferState(value, drops ? Arrays.copyOf(known, (int) value.immediate()) : known);
  }

  /** Whether the two differ only in ways that phis can join, without losing a constant count. */
  boolean canMerge(TransferState other) {
    if (this == other) {
      return true;
    } else if (constantCount() != other.constantCount()
        || (count == null) != (other.count == null)
        || known.length != other.known.length) {
      return false;
    }
    for (int i = 0; i < known.length; i++) {
      if ((known[i] == null) != (other.known[i] == null)) {
        return false;
      }
    }
    return true;
  }
}
