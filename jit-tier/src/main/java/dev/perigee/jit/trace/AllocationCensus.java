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
import java.util.Objects;

/**
 * Finds which instructions no longer allocate, by comparing the graph before the passes and after.
 * It goes by source points, because escape analysis builds objects anew where they escape.
 */
final class AllocationCensus {
  private static final String WHAT = "remove an allocation";

  /** An allocation this much rarer than it was has left the usual path. */
  private static final double RARE = 0.01;

  /** How often each point allocated at first. */
  private final Map<SourcePoint, Double> frequencies = new IdentityHashMap<>();

  private final List<SourcePoint> points = new ArrayList<>();

  AllocationCensus(Graph graph) {
    for (Node allocation : allocationsOf(graph)) {
      SourcePoint point = allocation.point();
      if (point != null && frequencies.put(point, frequencyOf(allocation)) == null) {
        points.add(point);
      }
    }
  }

  List<Remark> compareWith(Graph graph) {
    Map<Node, String> escapes = new IdentityHashMap<>();
    for (Block block : graph.blocks()) {
      noteEscapes(block.phis(), escapes);
      noteEscapes(block.nodes(), escapes);
    }
    Map<SourcePoint, String> kept = new IdentityHashMap<>();
    boolean allAccountedFor = true;
    for (Node allocation : allocationsOf(graph)) {
      Double before = frequencies.get(allocation.point());
      allAccountedFor &= before != null;
      if (before != null && frequencyOf(allocation) >= before * RARE) {
        kept.put(allocation.point(), escapes.getOrDefault(allocation, "its layout is not fixed"));
      }
    }
    List<Remark> remarks = new ArrayList<>();
    for (SourcePoint point : points) {
      // An object that stands for those of several points might be this one's.
      if (allAccountedFor || kept.containsKey(point)) {
        remarks.add(new Remark(point, Remark.Topic.ALLOCATION, WHAT, kept.get(point)));
      }
    }
    return remarks;
  }

  private static void noteEscapes(List<Node> users, Map<Node, String> escapes) {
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
        if (user.input(i).op() == Op.ALLOCATE) {
          escapes.put(user.input(i), escape);
        }
      }
    }
  }

  private static double frequencyOf(Node node) {
    return Objects.requireNonNull(node.block()).frequency();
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
