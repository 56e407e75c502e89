package dev.perigee.jit.trace;

import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.ir.SourcePoint;
import org.jspecify.annotations.Nullable;

/**
 * Something that the compiler did to an instruction, or declined to do.
 *
 * @param objection null if it was done
 * @param callee the function that was to be inlined, if one was and it is known
 */
public record Remark(
    SourcePoint point,
    Topic topic,
    String what,
    @Nullable String objection,
    @Nullable GuestFunction callee) {
  Remark(SourcePoint point, Topic topic, String what, @Nullable String objection) {
    this(point, topic, what, objection, null);
  }

  /** What kind of gain was at stake. */
  public enum Topic {
    INLINING,
    ALLOCATION,
    BOUNDS_CHECK,
    VECTORS,
    LOOP
  }
}
