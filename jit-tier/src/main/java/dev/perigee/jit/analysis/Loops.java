package dev.perigee.jit.analysis;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The forest of natural loops. Inner loops are found first, by walking back from their latches; an
 * outer walk steps over them from header to entry.
 */
public final class Loops {
  private final Dominators dominators;
  private final @Nullable Loop[] innermost;
  private final ArrayList<Loop> loops = new ArrayList<>();

  public Loops(Graph graph, Dominators dominators) {
    this.dominators = dominators;
    innermost = new Loop[graph.blockCount()];
    List<Block> order = dominators.reversePostorder();
    for (int i = order.size() - 1; i >= 0; i--) {
      findLoop(order.get(i));
    }
    for (Block block : order) {
      for (Loop loop = loopOf(block); loop != null; loop = loop.parent()) {
        loop.blocks().add(block);
      }
    }
  }

  /** Every loop, each before the loop that holds it. */
  public List<Loop> all() {
    return loops;
  }

  /** The innermost loop that holds a block; null too if the block is newer than this analysis. */
  public @Nullable Loop loopOf(Block block) {
    return block.id() < innermost.length ? innermost[block.id()] : null;
  }

  /** The loop that a block is the header of. */
  public @Nullable Loop headedBy(Block block) {
    Loop loop = loopOf(block);
    return loop != null && loop.header() == block ? loop : null;
  }

  /** Zero outside all loops. */
  public int depth(Block block) {
    Loop loop = loopOf(block);
    return loop == null ? 0 : loop.depth();
  }

  private void findLoop(Block header) {
    if (header.predecessors().size() < 2) {
      return;
    }
    ArrayList<Block> latches = new ArrayList<>();
    for (Block predecessor : header.predecessors()) {
      if (dominators.dominates(header, predecessor)) {
        latches.add(predecessor);
      }
    }
    if (latches.isEmpty()) {
      return;
    }
    Loop loop = new Loop(this, header, latches);
    loops.add(loop);
    innermost[header.id()] = loop;
    ArrayList<Block> work = new ArrayList<>(latches);
    while (!work.isEmpty()) {
      Block block = work.removeLast();
      Loop inner = loopOf(block);
      if (inner == null && dominators.isReachable(block)) {
        innermost[block.id()] = loop;
        work.addAll(block.predecessors());
      } else if (inner != null && inner.outermost() != loop) {
        Loop child = inner.outermost();
        loop.adopt(child);
        work.addAll(child.header().predecessors());
      }
    }
  }
}
