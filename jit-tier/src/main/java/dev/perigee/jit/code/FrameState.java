package dev.perigee.jit.code;

import org.jspecify.annotations.Nullable;

/**
 * One interpreter frame, shared by all the sites that have it.
 *
 * @param outer the frame that it was inlined into
 * @param position the payload of its state
 */
public record FrameState(@Nullable FrameState outer, Object position, Source[] values) {
  int depth() {
    int depth = 0;
    for (FrameState state = this; state != null; state = state.outer) {
      depth++;
    }
    return depth;
  }
}
