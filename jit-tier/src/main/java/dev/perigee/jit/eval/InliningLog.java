package dev.perigee.jit.eval;

import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.ir.SourcePoint;
import org.jspecify.annotations.Nullable;

/** Hears what became of each call. */
public interface InliningLog {
  InliningLog NONE = new InliningLog() {};

  default void inlined(SourcePoint call, GuestFunction callee) {}

  /** The callee is null if it is not known. The reason is a constant, in words for users. */
  default void notInlined(SourcePoint call, @Nullable GuestFunction callee, String why) {}
}
