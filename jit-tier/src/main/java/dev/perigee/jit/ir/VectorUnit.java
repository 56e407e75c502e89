package dev.perigee.jit.ir;

import java.util.Set;

/**
 * The vectors of one graph.
 *
 * @param lanes a power of two up to 8; 1 if the target has no vectors
 * @param missing the operations that must be spelled out in others
 */
public record VectorUnit(int lanes, Set<VectorOp> missing) {
  public static final VectorUnit NONE = new VectorUnit(1, Set.of());

  public int bytes() {
    return lanes * Long.BYTES;
  }
}
