package dev.perigee.jit.analysis;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The dominator tree of the reachable blocks, by intersecting predecessors in reverse postorder.
 * Each subtree is an interval of preorder numbers, which makes {@link #dominates} two comparisons.
 */
public final class Dominators {
  private static final int UNREACHABLE = -1;

  private final ArrayList<Block> order;

  /** By block id: the place in {@link #order}, which indexes the other tables. */
  private final int[] index;

  private final int[] parent;
  private final int[] preorder;
  private final int[] subtreeSize;
  private @Nullable List<List<Block>> children;

  public Dominators(Graph graph) {
    order = reversePostorder(graph);
    int count = order.size();
    index = new int[graph.blockCount()];
    Arrays.fill(index, UNREACHABLE);
    for (int i = 0; i < count; i++) {
      index[order.get(i).id()] = i;
    }
    parent = new int[count];
    preorder = new int[count];
    subtreeSize = new int[count];
    findParents();
    numberTree();
  }

  /** The reachable blocks, each before its successors except along back edges. */
  public static ArrayList<Block> reversePostorder(Graph graph) {
    ArrayList<Block> result = new ArrayList<>(graph.blocks().size());
    boolean[] seen = new boolean[graph.blockCount()];
    int[] followed = new int[graph.blockCount()];
    ArrayList<Block> stack = new ArrayList<>();
    stack.add(graph.entry());
    seen[graph.entry().id()] = true;
    while (!stack.isEmpty()) {
      Block block = stack.getLast();
      int next = block.successors().size() - ++followed[block.id()];
      if (next < 0) {
        result.add(stack.removeLast());
      } else {
        Block successor = block.successors().get(next);
        if (!seen[successor.id()]) {
          seen[successor.id()] = true;
          stack.add(successor);
        }
      }
    }
    Collections.reverse(result);
    return result;
  }

  public ArrayList<Block> reversePostorder() {
    return order;
  }

  /** False too for a block that is newer than this analysis. */
  public boolean isReachable(Block block) {
    return block.id() < index.length && index[block.id()] != UNREACHABLE;
  }

  /** The place of a reachable block in {@link #reversePostorder()}. */
  public int index(Block block) {
    return index[block.id()];
  }

  /** Null for the entry. */
  public @Nullable Block immediateDominator(Block block) {
    int at = index(block);
    return at <= 0 ? null : order.get(parent[at]);
  }

  /** In reverse postorder. */
  public List<Block> children(Block block) {
    if (children == null) {
      children = new ArrayList<>(parent.length);
      children.add(new ArrayList<>());
      for (int i = 1; i < parent.length; i++) {
        children.add(new ArrayList<>());
        children.get(parent[i]).add(order.get(i));
      }
    }
    return children.get(index(block));
  }

  /** A reachable block dominates itself. */
  public boolean dominates(Block dominator, Block block) {
    if (!isReachable(dominator) || !isReachable(block)) {
      return false;
    }
    int distance = preorder[index(block)] - preorder[index(dominator)];
    return distance >= 0 && distance < subtreeSize[index(dominator)];
  }

  /** The deepest block that dominates both. */
  public Block commonDominator(Block a, Block b) {
    Block common = index(a) < index(b) ? a : b;
    Block other = common == a ? b : a;
    while (!dominates(common, other)) {
      common = order.get(parent[index(common)]);
    }
    return common;
  }

  /** In a reducible graph back edges change nothing, so one sweep is enough. */
  private void findParents() {
    for (int i = 1; i < parent.length; i++) {
      int common = UNREACHABLE;
      ArrayList<Block> predecessors = order.get(i).predecessors();
      for (int edge = 0; edge < predecessors.size(); edge++) {
        int at = index(predecessors.get(edge));
        if (at != UNREACHABLE && at < i) {
          common = common == UNREACHABLE ? at : intersect(common, at);
        }
      }
      parent[i] = common;
    }
  }

  private int intersect(int first, int second) {
    int a = first;
    int b = second;
    while (a != b) {
      if (a > b) {
        a = parent[a];
      } else {
        b = parent[b];
      }
    }
    return a;
  }

  private void numberTree() {
    Arrays.fill(subtreeSize, 1);
    for (int i = parent.length - 1; i > 0; i--) {
      subtreeSize[parent[i]] += subtreeSize[i];
    }
    int[] numbered = new int[parent.length];
    for (int i = 1; i < parent.length; i++) {
      preorder[i] = preorder[parent[i]] + 1 + numbered[parent[i]];
      numbered[parent[i]] += subtreeSize[i];
    }
  }
}
