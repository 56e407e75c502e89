package dev.perigee.jit.machine;

import dev.perigee.jit.code.Technique;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Orders the blocks once their moves are known. Blocks that only jump are skipped. The other edges
 * join blocks into chains, heaviest first, and each one that does so needs no jump. An edge that
 * would remove a whole instruction counts for more, which puts a loop's test at its bottom. Cold
 * chains go last.
 */
public final class BlockLayout {
  private static final double JUMP_WEIGHT = 1.3;
  private static final double BACKWARD_BRANCH_WEIGHT = 0.3;
  private static final double LEAST_ALIGNED_FREQUENCY = 3;

  private record Edge(MachineBlock from, MachineBlock to, double weight)
      implements Comparable<Edge> {
    @Override
    public int compareTo(Edge other) {
      return Double.compare(other.weight, weight);
    }
  }

  private final MachineBlock[] destination;
  private final MachineBlock[] next;
  private final MachineBlock[] previous;

  /** For a block at one end of its chain: the block at the other. */
  private final MachineBlock[] otherEnd;

  private final boolean[] placed;
  private final boolean[] aligned;
  private final List<MachineBlock> order = new ArrayList<>();

  public BlockLayout(MachineFunction function) {
    List<MachineBlock> blocks = function.blocks();
    int count = blocks.size();
    destination = new MachineBlock[count];
    next = new MachineBlock[count];
    previous = new MachineBlock[count];
    otherEnd = blocks.toArray(new MachineBlock[count]);
    placed = new boolean[count];
    aligned = new boolean[count];
    if (!function.uses(Technique.BLOCK_LAYOUT)) {
      order.addAll(blocks);
      blocks.toArray(destination);
      return;
    }
    skipEmptyBlocks(blocks);
    chain(edges(blocks));
    place(blocks, false);
    place(blocks, true);
    findLoopTops();
  }

  /** The entry is first. */
  public List<MachineBlock> order() {
    return order;
  }

  /** Where one of a block's edges really leads. */
  public MachineBlock target(MachineBlock block, int successor) {
    return destination[block.successors.get(successor).index];
  }

  public boolean isAligned(MachineBlock block) {
    return aligned[block.index];
  }

  private void skipEmptyBlocks(List<MachineBlock> blocks) {
    for (int i = blocks.size() - 1; i >= 0; i--) {
      MachineBlock block = blocks.get(i);
      destination[i] = block;
      if (block.instructions.size() == 1 && block.successors.size() == 1 && !block.isLoopHeader()) {
        MachineBlock successor = block.successors.getFirst();
        destination[i] = successor.index > i ? destination[successor.index] : successor;
        placed[i] = true;
      }
    }
  }

  private List<Edge> edges(List<MachineBlock> blocks) {
    List<Edge> edges = new ArrayList<>();
    for (MachineBlock block : blocks) {
      for (int i = 0; !placed[block.index] && i < block.successors.size(); i++) {
        MachineBlock to = target(block, i);
        double weight = block.frequency * JUMP_WEIGHT;
        if (block.successors.size() > 1) {
          weight = block.successors.get(i).frequency;
          weight *= to.index <= block.index ? BACKWARD_BRANCH_WEIGHT : 1;
        }
        if (block.isCold() == to.isCold() || block.loop != to.loop && !to.isCold()) {
          edges.add(new Edge(block, to, weight));
        }
      }
    }
    Collections.sort(edges);
    return edges;
  }

  private void chain(List<Edge> edges) {
    for (Edge edge : edges) {
      int from = edge.from.index;
      int to = edge.to.index;
      if (next[from] == null && previous[to] == null && otherEnd[from] != edge.to) {
        next[from] = edge.to;
        previous[to] = edge.from;
        MachineBlock first = otherEnd[from];
        MachineBlock last = otherEnd[to];
        otherEnd[first.index] = last;
        otherEnd[last.index] = first;
      }
    }
  }

  private void place(List<MachineBlock> blocks, boolean coldToo) {
    for (MachineBlock block : blocks) {
      if (!placed[block.index] && (coldToo || block.index == 0 || !block.isCold())) {
        MachineBlock member = block;
        while (previous[member.index] != null) {
          member = previous[member.index];
        }
        for (; member != null; member = next[member.index]) {
          placed[member.index] = true;
          order.add(member);
        }
      }
    }
  }

  /** Aligns the first block of each hot loop, which after rotation need not be its header. */
  private void findLoopTops() {
    boolean[] seen = new boolean[aligned.length];
    for (MachineBlock block : order) {
      MachineBlock header = block.loop;
      if (header != null && !seen[header.index] && !block.isCold()) {
        seen[header.index] = true;
        aligned[block.index] = header.frequency >= LEAST_ALIGNED_FREQUENCY;
      }
    }
  }
}
