package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What earlier walks of escape analysis have found that loops do to the objects from before them.
 */
final class LoopDemands {
  /** As an offset: the whole object, which must exist. */
  static final int WHOLE = -1;

  private final Map<Block, Map<Node, Set<Integer>>> offsets = new HashMap<>();
  private int size;

  void add(Block header, Node object, int offset) {
    offsets.putIfAbsent(header, new HashMap<>());
    offsets.get(header).putIfAbsent(object, new HashSet<>());
    size += offsets.get(header).get(object).add(offset) ? 1 : 0;
  }

  /** Whether the loop changes this field. */
  boolean has(Block header, Node object, int offset) {
    return offsets.getOrDefault(header, Map.of()).getOrDefault(object, Set.of()).contains(offset);
  }

  int size() {
    return size;
  }
}
