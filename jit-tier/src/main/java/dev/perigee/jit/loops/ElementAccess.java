package dev.perigee.jit.loops;

import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Scev;

/**
 * A load or a store whose offset goes by a constant stride, which is zero if it is invariant.
 *
 * @param start the offset in the first iteration; for a stride of zero it may be of no use
 */
record ElementAccess(Node node, Scev start, long stride) {
  /** What keeps two accesses from meeting in the wrong order when iterations run together. */
  enum Separation {
    ALWAYS,
    /** They must be in different objects. */
    OBJECTS,
    /** That, or else their {@link #lead} must be large enough. */
    OBJECTS_OR_DISTANCE
  }

  Node base() {
    return node.input(0);
  }

  Region region() {
    return node.payload(Access.class).region();
  }

  boolean isStore() {
    return node.op() == Op.STORE;
  }

  boolean isSameElementAs(ElementAccess other) {
    return base() == other.base() && stride == other.stride && Algebra.same(start, other.start);
  }

  /**
   * A vector does this access for all its lanes before {@code later} for any. That is wrong just if
   * {@code later} comes first to an element, by fewer iterations than there are lanes.
   */
  Separation separationFrom(ElementAccess later, int lanes) {
    if (!isStore() && !later.isStore() || !region().overlaps(later.region())) {
      return Separation.ALWAYS;
    }
    if (stride != later.stride) {
      return Separation.OBJECTS;
    }
    if (lead(later) instanceof Scev.Constant lead) {
      return Word.below(lead.value(), window(lanes)) ? Separation.OBJECTS : Separation.ALWAYS;
    }
    return Separation.OBJECTS_OR_DISTANCE;
  }

  /** The bytes by which {@code later} is ahead, less one. */
  Scev lead(ElementAccess later) {
    return Algebra.add(
        Algebra.multiply(Algebra.subtract(later.start, start), Long.signum(stride)), -1);
  }

  /** A lead that is below this, unsigned, is too small. */
  long window(int lanes) {
    return lanes * Math.abs(stride) - 1;
  }
}
