package dev.perigee.jit.loops;

import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Node;
import org.jspecify.annotations.Nullable;

/**
 * Hears what the loop passes did and declined to do. Every text is a constant. The position is that
 * of the loop's first instruction, and null in a graph whose states have none.
 */
public interface Remarks {
  Remarks NONE = new Remarks() {};

  default void applied(@Nullable Position loop, Node node, String what) {}

  default void declined(@Nullable Position loop, Node node, String what, String why) {}
}
