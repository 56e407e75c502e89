package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.WordClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a guard on a word's class is followed in its block by a stricter one, as "not nil" is by
 * "an integer", makes the first do the work of both. The interpreter would run on to the second
 * anyway, so a failure still teaches the right profile.
 */
final class GuardMerging {
  private GuardMerging() {}

  static void run(Graph graph) {
    Map<Node, Node> earlier = new HashMap<>();
    for (Block block : graph.blocks()) {
      earlier.clear();
      List<Node> nodes = block.nodes();
      for (int i = 0; i < nodes.size(); i++) {
        Node node = nodes.get(i);
        if (node.op() == Op.CALL
            || node.op() == Op.CALL_ROUTINE
            || node.op() == Op.GUARD && !recompiles(node)) {
          // What lies between may leave for good, and the second guard never be reached.
          earlier.clear();
        } else if (node.op() == Op.GUARD && subjectOf(node) != null) {
          Node weak = earlier.get(subjectOf(node));
          if (weak == null && node.payload(Reason.class).repeatsTest()) {
            earlier.put(subjectOf(node), node);
          } else if (weak != null && canReplace(node, weak)) {
            Node test = Edits.copy(graph, node.input(0), node.input(0).inputs().clone());
            test.setBlock(block);
            nodes.remove(i);
            nodes.add(nodes.indexOf(weak), test);
            weak.setInput(0, test);
            weak.setImmediate(node.immediate()).setPayload(node.payload());
          }
        }
      }
    }
  }

  private static boolean canReplace(Node strict, Node weak) {
    int failing = classes(weak, false);
    // The test for an integer reads the header of a reference, which NONE does not have.
    boolean mayCrash = strict.input(0).op() == Op.IS_INTEGER && (failing & WordClass.NONE) != 0;
    return !mayCrash && (failing & classes(strict, true)) == 0;
  }

  private static boolean recompiles(Node guard) {
    return guard.payload(Reason.class).action() == Reason.Action.RECOMPILE;
  }

  private static @Nullable Node subjectOf(Node guard) {
    Node test = guard.input(0);
    Node subject = isIdentityTest(test) ? test.input(0) : WordClass.subject(test);
    return subject != null && subject.type() == Type.VALUE ? subject : null;
  }

  private static boolean isIdentityTest(Node test) {
    return test.op() == Op.EQUAL && test.input(1).op() == Op.HEAP_CONSTANT;
  }

  /** The classes that have a member for which the guard passes, or fails. */
  private static int classes(Node guard, boolean passing) {
    boolean outcome = guard.immediate() == 1 == passing;
    if (isIdentityTest(guard.input(0))) {
      return outcome ? WordClass.ON_HEAP : WordClass.ANY;
    }
    return WordClass.giving(guard.input(0), outcome);
  }
}
