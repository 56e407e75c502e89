package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the edge into a merge decides the branch that ends it, that edge gets its own copy of the
 * block and goes straight on. This undoes the phis of booleans, of nil or an object, and of the
 * methods that a polymorphic lookup finds. It runs before there are virtual objects.
 */
final class JumpThreading {
  private static final int MAX_BLOCK_SIZE = 48;
  private static final int MAX_ROUNDS = 6;
  private static final int MAX_FACT_DISTANCE = 3;

  private final Graph graph;
  private final Loops loops;
  private final Facts facts;
  private final Builder trial;
  private final SsaRepair repair;
  private final Set<Block> edgeBlocks = new HashSet<>();
  private boolean changed;

  private JumpThreading(Graph graph) {
    this.graph = graph;
    loops = new Loops(graph, new Dominators(graph));
    facts = new Facts(graph);
    repair = new SsaRepair(graph);
    trial =
        new Builder(graph, facts) {
          @Override
          protected Node append(Node node) {
            return node;
          }
        };
  }

  static boolean run(Graph graph) {
    int rounds = 0;
    while (rounds < MAX_ROUNDS && new JumpThreading(graph).round()) {
      ControlFlow.run(graph);
      rounds++;
    }
    return rounds > 0;
  }

  private boolean round() {
    // Neighbours of a changed block wait for the next round, when their phis are right again.
    Set<Block> waiting = new HashSet<>();
    for (Block block : List.copyOf(graph.blocks())) {
      if (isCandidate(block) && !waiting.contains(block)) {
        List<Block> successors = List.copyOf(block.successors());
        if (thread(block)) {
          waiting.addAll(successors);
        }
      }
    }
    if (changed) {
      ControlFlow.removeUnreachable(graph);
      repair.run();
    }
    return changed;
  }

  private boolean isCandidate(Block block) {
    if (block.predecessors().size() < 2
        || block.phis().isEmpty()
        || block.nodes().size() > MAX_BLOCK_SIZE
        || loops.headedBy(block) != null) {
      return false;
    }
    for (Node node : block.nodes()) {
      if (node.op().isSafepoint() || node.op() == Op.CHECKPOINT) {
        return false;
      }
    }
    if (block.terminator().op() != Op.JUMP) {
      return block.terminator().op() == Op.BRANCH;
    }
    // A merge that only leads to a branching merge hides its edges from that one.
    Block next = block.successors().getFirst();
    return block.nodes().size() == 1 && next.terminator().op() == Op.BRANCH && isCandidate(next);
  }

  private boolean thread(Block block) {
    boolean any = false;
    for (int edge = block.predecessors().size() - 1; edge >= 0; edge--) {
      Block target = decide(block, edge);
      if (target != null && block.predecessors().get(edge).successors().size() == 1) {
        copy(block, edge, target);
        any = true;
      }
    }
    changed |= any;
    return any;
  }

  /** Where the block goes when it is entered along an edge, if that is certain. */
  private @Nullable Block decide(Block block, int edge) {
    if (block.terminator().op() == Op.JUMP) {
      return block.successors().getFirst();
    }
    Block at = block.predecessors().get(edge);
    for (int i = 0; i < MAX_FACT_DISTANCE && at.predecessors().size() == 1; i++) {
      Block above = at.predecessors().getFirst();
      if (above.terminator().op() == Op.BRANCH) {
        facts.assume(graph, above.terminator().input(0), above.successors().getFirst() == at);
      }
      at = above;
    }
    Node condition = along(block.terminator().input(0), block, edge, MAX_FACT_DISTANCE + 1);
    facts.backTo(0);
    return condition.isConstant()
        ? block.successors().get(condition.immediate() != 0 ? 0 : 1)
        : null;
  }

  private Node along(Node node, Block block, int edge, int depth) {
    if (node.block() != block) {
      return facts.simplest(node);
    } else if (node.op() == Op.PHI) {
      return facts.simplest(node.input(edge));
    } else if (depth == 0 || node.op().kind() != Op.Kind.PURE && node.op() != Op.LOAD) {
      return node;
    }
    Node[] inputs = new Node[node.inputCount()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = along(node.input(i), block, edge, depth - 1);
    }
    Node folded = trial.fold(Edits.copy(graph, node, inputs));
    return folded == null ? node : folded;
  }

  /** The copies keep the originals as inputs; the repair then points them at each other. */
  private void copy(Block block, int edge, Block target) {
    Block from = block.predecessors().get(edge);
    Block copy = graph.newBlock(Math.min(from.frequency(), target.frequency()));
    for (Node phi : block.phis()) {
      repair.define(phi, copy, copy.add(Edits.copy(graph, phi, phi.input(edge))));
    }
    for (Node node : block.nodes().subList(0, block.nodes().size() - 1)) {
      Node twin = copy.add(Edits.copy(graph, node, node.inputs().clone()));
      if (node.type() != Type.VOID) {
        repair.define(node, copy, twin);
      }
    }
    copy.add(graph.newNode(Op.JUMP, Type.VOID));
    Edits.removeEdge(from, block);
    from.linkTo(copy);
    Block merge = target;
    if (block.successors().size() == 2) {
      merge = mergeBehind(block, target);
    }
    for (Node phi : merge.phis()) {
      phi.addInput(phi.input(merge.predecessors().indexOf(block)));
    }
    copy.linkTo(merge);
  }

  /** A branch's successor cannot be a merge, so the first copy puts an edge block before it. */
  private Block mergeBehind(Block block, Block target) {
    if (edgeBlocks.contains(target)) {
      return target.successors().getFirst();
    }
    edgeBlocks.add(Edits.split(graph, block, target, target.frequency()));
    return target;
  }
}
