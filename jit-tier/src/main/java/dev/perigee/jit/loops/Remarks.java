package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Node;

/** Hears what the loop passes did and declined to do. Every text is a constant. */
public interface Remarks {
  Remarks NONE = new Remarks() {};

  default void applied(Node node, String what) {}

  default void declined(Node node, String what, String why) {}
}
