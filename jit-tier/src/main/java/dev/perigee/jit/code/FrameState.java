package dev.perigee.jit.code;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One interpreter frame, shared by all the sites that have it.
 *
 * @param outer the frame that it was inlined into
 * @param position the payload of its state
 */
public record FrameState(@Nullable FrameState outer, Object position, Source[] values) {
  /** Of this frame and the outer ones, and of the objects that they would rebuild. */
  int[] constantSlots() {
    ArrayDeque<Source> work = new ArrayDeque<>();
    for (FrameState state = this; state != null; state = state.outer) {
      Collections.addAll(work, state.values);
    }
    Set<Source.Virtual> seen = new HashSet<>();
    int[] slots = new int[0];
    while (!work.isEmpty()) {
      Source source = work.pop();
      if (source instanceof Source.Slot slot) {
        slots = Arrays.copyOf(slots, slots.length + 1);
        slots[slots.length - 1] = slot.offset();
      } else if (source instanceof Source.Virtual virtual && seen.add(virtual)) {
        for (int i = 0; i < virtual.layout().offsets().length; i++) {
          work.add(virtual.field(i));
        }
      }
    }
    return slots;
  }

  int depth() {
    int depth = 0;
    for (FrameState state = this; state != null; state = state.outer) {
      depth++;
    }
    return depth;
  }
}
