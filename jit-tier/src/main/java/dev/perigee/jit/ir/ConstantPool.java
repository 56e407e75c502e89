package dev.perigee.jit.ir;

import org.jspecify.annotations.Nullable;

/** A graph's constants of one type, by their bits. Evaluation asks too often to box the key. */
final class ConstantPool {
  private static final long SCATTER = 0x9E37_79B9_7F4A_7C15L;

  private final Graph graph;
  private final Type type;
  private @Nullable Node[] nodes = new Node[64];
  private int count;

  ConstantPool(Graph graph, Type type) {
    this.graph = graph;
    this.type = type;
  }

  Node get(long bits) {
    int place = placeOf(bits);
    Node node = nodes[place];
    if (node == null) {
      node = graph.newNode(Op.CONSTANT, type).setImmediate(bits);
      nodes[place] = node;
      if (++count * 2 > nodes.length) {
        grow();
      }
    }
    return node;
  }

  private int placeOf(long bits) {
    int mask = nodes.length - 1;
    int place = (int) (bits * SCATTER >>> Long.numberOfLeadingZeros(mask));
    while (nodes[place] != null && nodes[place].immediate() != bits) {
      place = place + 1 & mask;
    }
    return place;
  }

  private void grow() {
    @Nullable Node[] old = nodes;
    nodes = new Node[old.length * 4];
    for (Node node : old) {
      if (node != null) {
        nodes[placeOf(node.immediate())] = node;
      }
    }
  }
}
