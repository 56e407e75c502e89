package dev.perigee.jit.trace;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.SourcePoint;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Finds which allocations the passes removed, by comparing the graph before them and after. */
final class AllocationCensus {
  private static final String WHAT = "remove an allocation";

  private final List<Node> before;

  AllocationCensus(Graph graph) {
    before = allocationsOf(graph);
  }

  List<Remark> compareWith(Graph graph) {
    Map<Node, String> kept = new IdentityHashMap<>();
    for (Node allocation : allocationsOf(graph)) {
      kept.put(allocation, "its size or the way it is indexed is not fixed");
    }
    for (Block block : graph.blocks()) {
      noteEscapes(block.phis(), kept);
      noteEscapes(block.nodes(), kept);
    }
    List<Remark> remarks = new ArrayList<>();
    for (Node allocation : before) {
      SourcePoint point = allocation.point();
      if (point != null) {
        remarks.add(new Remark(point, Remark.Topic.ALLOCATION, WHAT, kept.get(allocation)));
      }
    }
    return remarks;
  }

  private static void noteEscapes(List<Node> users, Map<Node, String> kept) {
    for (Node user : users) {
      String escape =
          switch (user.op()) {
            case STORE -> "the object is stored in another";
            case CALL, TAIL_CALL -> "the object is passed to a call that is not inlined";
            case CALL_ROUTINE -> "the object is passed to the runtime";
            case RETURN -> "the object is returned";
            case PHI, SELECT -> "a variable holds this object or another, depending on the path";
            default -> null;
          };
      // A store's first inputs are its address.
      for (int i = user.op() == Op.STORE ? 2 : 0; escape != null && i < user.inputCount(); i++) {
        kept.replace(user.input(i), escape);
      }
    }
  }

  private static List<Node> allocationsOf(Graph graph) {
    List<Node> allocations = new ArrayList<>();
    for (Block block : graph.blocks()) {
      for (Node node : block.nodes()) {
        if (node.op() == Op.ALLOCATE) {
          allocations.add(node);
        }
      }
    }
    return allocations;
  }
}
