package dev.perigee.jit.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks a graph's structure, edges, types, dominance and reducibility. It finds dominators itself,
 * so that it shares no mistake with the analyses that passes use.
 */
public final class Verifier {
  private static final int PHI_POSITION = -1;

  private final Graph graph;
  private final @Nullable Block[] homes;
  private final int[] positions;
  private final List<Block> postorder = new ArrayList<>();

  /** By block id: the place in {@link #postorder}, or -1. */
  private final int[] ranks;

  /** By rank: the rank of the immediate dominator, which is higher. */
  private final int[] dominators;

  /** By block id: its subtree of the dominator tree is the numbers from the first to the end. */
  private final int[] firsts;

  private final int[] ends;

  /** By node id: the last user whose walk through its states came by. */
  private final @Nullable Node[] seenFrom;

  private Verifier(Graph graph) {
    this.graph = graph;
    homes = new Block[graph.nodeCount()];
    positions = new int[graph.nodeCount()];
    seenFrom = new Node[graph.nodeCount()];
    ranks = new int[graph.blockCount()];
    dominators = new int[graph.blockCount()];
    firsts = new int[graph.blockCount()];
    ends = new int[graph.blockCount()];
    Arrays.fill(ranks, -1);
    Arrays.fill(dominators, -1);
  }

  /** Throws an {@link IllegalStateException} that names the first fault and shows the graph. */
  public static void verify(Graph graph) {
    Verifier verifier = new Verifier(graph);
    verifier.checkBlocks();
    verifier.order();
    verifier.findDominators();
    for (Block block : verifier.postorder.reversed()) {
      verifier.checkContents(block);
    }
  }

  private void checkBlocks() {
    BitSet listed = new BitSet();
    for (Block block : graph.blocks()) {
      check(!listed.get(block.id()), block, "is listed twice");
      listed.set(block.id());
    }
    check(graph.entry().predecessors().isEmpty(), graph.entry(), "is the entry but is jumped to");
    for (Block block : graph.blocks()) {
      check(block.frequency() >= 0, block, "has no valid frequency");
      place(block);
      int targets =
          switch (block.terminator().op()) {
            case JUMP -> 1;
            case BRANCH -> 2;
            default -> 0;
          };
      check(block.successors().size() == targets, block, "has the wrong number of successors");
      for (Block next : block.successors()) {
        check(listed.get(next.id()), block, "jumps to a block that is not in the graph");
        checkEdge(block, next);
      }
      for (Block previous : block.predecessors()) {
        check(listed.get(previous.id()), block, "has a predecessor that is not in the graph");
        checkEdge(previous, block);
      }
    }
  }

  private void checkEdge(Block from, Block to) {
    int forward = Collections.frequency(from.successors(), to);
    if (forward != Collections.frequency(to.predecessors(), from)) {
      throw fault(from, "and " + to + " disagree about their edge");
    }
  }

  private void place(Block block) {
    for (Node phi : block.phis()) {
      check(phi.op() == Op.PHI, phi, "is among the phis");
      check(phi.inputCount() == block.predecessors().size(), phi, "needs an input for each edge");
      place(phi, block, PHI_POSITION);
    }
    List<Node> nodes = block.nodes();
    check(!nodes.isEmpty(), block, "has no terminator");
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      Op.Kind kind = node.op().kind();
      check(kind != Op.Kind.FLOATING && node.op() != Op.PHI, node, "is among the ordered nodes");
      boolean last = i == nodes.size() - 1;
      check(last == (kind == Op.Kind.TERMINATOR), block, "must end at its one terminator");
      place(node, block, i);
    }
  }

  private void place(Node node, Block block, int position) {
    check(homes[node.id()] == null, node, "is placed twice");
    check(node.block() == block, node, "names another block than the one that lists it");
    check(!node.isReplaced(), node, "is replaced but still in its block");
    homes[node.id()] = block;
    positions[node.id()] = position;
  }

  private void order() {
    int[] visits = new int[graph.blockCount()];
    Deque<Block> path = new ArrayDeque<>(List.of(graph.entry()));
    while (!path.isEmpty()) {
      Block block = path.peek();
      int index = visits[block.id()]++;
      if (index == block.successors().size()) {
        ranks[block.id()] = postorder.size();
        postorder.add(path.pop());
      } else if (visits[block.successors().get(index).id()] == 0) {
        path.push(block.successors().get(index));
      }
    }
    for (Block block : graph.blocks()) {
      check(ranks[block.id()] >= 0, block, "is unreachable");
    }
  }

  /** Forward edges alone decide dominance, provided that every other edge goes to a dominator. */
  private void findDominators() {
    for (Block block : postorder.reversed()) {
      int rank = ranks[block.id()];
      for (Block previous : block.predecessors()) {
        int other = ranks[previous.id()];
        if (other > rank) {
          dominators[rank] = dominators[rank] < 0 ? other : common(dominators[rank], other);
        }
      }
    }
    numberSubtrees();
    for (Block block : postorder) {
      for (Block next : block.successors()) {
        boolean forward = ranks[next.id()] < ranks[block.id()];
        check(forward || dominates(next, block), next, "is in an irreducible loop");
      }
    }
  }

  private void numberSubtrees() {
    int root = postorder.size() - 1;
    int[] sizes = new int[root + 1];
    for (int rank = 0; rank < root; rank++) {
      sizes[dominators[rank]] += sizes[rank] + 1;
    }
    // Each end grows to its final value as the block's children take their ranges.
    ends[graph.entry().id()] = 1;
    for (int rank = root - 1; rank >= 0; rank--) {
      int id = postorder.get(rank).id();
      int parent = postorder.get(dominators[rank]).id();
      firsts[id] = ends[parent];
      ends[id] = firsts[id] + 1;
      ends[parent] += sizes[rank] + 1;
    }
  }

  private int common(int first, int second) {
    int a = first;
    int b = second;
    while (a != b) {
      if (a < b) {
        a = dominators[a];
      } else {
        b = dominators[b];
      }
    }
    return a;
  }

  private boolean dominates(Block upper, Block lower) {
    int number = firsts[lower.id()];
    return firsts[upper.id()] <= number && number < ends[upper.id()];
  }

  private void checkContents(Block block) {
    for (Node phi : block.phis()) {
      checkSignature(phi);
      for (int i = 0; i < phi.inputCount(); i++) {
        checkAvailable(phi.input(i), phi, block.predecessors().get(i), Integer.MAX_VALUE);
      }
    }
    List<Node> nodes = block.nodes();
    for (int position = 0; position < nodes.size(); position++) {
      Node node = nodes.get(position);
      checkSignature(node);
      checkPlace(node, block, position == 0 ? null : nodes.get(position - 1).op());
      for (int i = 0; i < node.inputCount(); i++) {
        checkAvailable(node.input(i), node, block, position);
      }
      check((node.state() != null) == needsState(node.op()), node, "lacks or must have no state");
      checkStates(node, block, position);
    }
  }

  private void checkSignature(Node node) {
    for (int i = 0; i < node.inputCount(); i++) {
      check(node.input(i).op() != Op.STATE, node, "has a state as an input");
    }
    String fault = Signatures.fault(node, graph.helper() != null);
    if (fault != null) {
      throw fault(node, "has " + fault);
    }
  }

  private void checkPlace(Node node, Block block, @Nullable Op previous) {
    boolean inHelper = graph.helper() != null;
    boolean grouped = previous == node.op() || previous == null && block == graph.entry();
    boolean allowed =
        switch (node.op()) {
          case PARAMETER -> inHelper && grouped;
          case INCOMING -> !inHelper && (grouped || previous == Op.CALL);
          case GUARD, CHECKPOINT, POLL, CALL, TAIL_CALL, DEOPTIMIZE -> !inHelper;
          default -> true;
        };
    check(allowed, node, "may not stand here");
  }

  private boolean needsState(Op op) {
    return switch (op) {
      case GUARD, CHECKPOINT, POLL, CALL, DEOPTIMIZE -> true;
      case CALL_ROUTINE -> graph.helper() == null;
      default -> false;
    };
  }

  private void checkStates(Node user, Block block, int position) {
    for (Node state = user.state(); state != null; state = state.state()) {
      check(state.op() == Op.STATE, user, "has something else for a state");
      check(seenFrom[state.id()] != user, state, "is its own caller");
      if (passedAbove(state, block)) {
        return;
      }
      checkHeld(state, user, block, position);
    }
  }

  /** What an earlier user that dominates this one could see, this one can, callers included. */
  private boolean passedAbove(Node state, Block block) {
    Node earlier = seenFrom[state.id()];
    return earlier != null && dominates(homes[earlier.id()], block);
  }

  private void checkHeld(Node holder, Node user, Block block, int position) {
    if (seenFrom[holder.id()] == null) {
      checkSignature(holder);
    }
    seenFrom[holder.id()] = user;
    for (int i = 0; i < holder.inputCount(); i++) {
      Node value = holder.input(i);
      if (value.op() != Op.VIRTUAL_OBJECT) {
        checkAvailable(value.isBox() ? value.input(0) : value, user, block, position);
      } else if (seenFrom[value.id()] != user) {
        checkHeld(value, user, block, position);
      }
    }
  }

  private void checkAvailable(Node value, Node user, Block block, int position) {
    if (value.op().kind() == Op.Kind.FLOATING) {
      check(value.op() != Op.VIRTUAL_OBJECT, user, "uses a virtual object outside a state");
      return;
    }
    Block home = homes[value.id()];
    if (home == null) {
      throw fault(user, "uses " + value + ", which is in no block");
    }
    if (home == block ? positions[value.id()] >= position : !dominates(home, block)) {
      throw fault(user, "uses " + value + ", which does not dominate it");
    }
  }

  private void check(boolean holds, Object subject, String complaint) {
    if (!holds) {
      throw fault(subject, complaint);
    }
  }

  private IllegalStateException fault(Object subject, String complaint) {
    String name = subject instanceof Node node ? "'" + Printer.print(node) + "'" : "" + subject;
    return new IllegalStateException(name + " " + complaint + "\n" + Printer.print(graph));
  }
}
