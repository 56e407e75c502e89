package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import java.util.ArrayList;
import java.util.List;

/** Drops the poll of a function with no loop, call or allocation; its caller will poll. */
final class EntryPolls {
  private EntryPolls() {}

  static void run(Graph graph) {
    List<Node> polls = new ArrayList<>();
    for (Block block : graph.blocks()) {
      for (Node node : block.nodes()) {
        switch (node.op()) {
          case CALL, TAIL_CALL, ALLOCATE, CALL_ROUTINE -> {
            return;
          }
          case POLL -> polls.add(node);
          default -> {}
        }
      }
    }
    for (Node poll : polls) {
      poll.block().nodes().remove(poll);
    }
  }
}
