package dev.perigee.jit.analysis;

import dev.perigee.jit.ir.Block;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A header, and the blocks that reach one of its back edges without passing it. */
public final class Loop {
  /** An edge from a block of the loop to one outside it. */
  public record Exit(Block from, Block to) {}

  private final Loops forest;
  private final Block header;
  private final List<Block> latches;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Loop> children = new ArrayList<>();
  private @Nullable Loop parent;

  Loop(Loops forest, Block header, List<Block> latches) {
    this.forest = forest;
    this.header = header;
    this.latches = latches;
  }

  public Block header() {
    return header;
  }

  /** The sources of the back edges. */
  public List<Block> latches() {
    return latches;
  }

  /** In reverse postorder, so the header is first; includes the blocks of inner loops. */
  public List<Block> blocks() {
    return blocks;
  }

  public @Nullable Loop parent() {
    return parent;
  }

  public List<Loop> children() {
    return children;
  }

  /** One for an outermost loop. */
  public int depth() {
    return parent == null ? 1 : parent.depth() + 1;
  }

  /** False for null, which is the block of a floating node. */
  public boolean contains(@Nullable Block block) {
    Loop loop = block == null ? null : forest.loopOf(block);
    while (loop != null && loop != this) {
      loop = loop.parent;
    }
    return loop == this;
  }

  /** The only block that enters the loop, if there is one and it leads nowhere else. */
  public @Nullable Block preheader() {
    if (header.predecessors().size() == latches.size() + 1) {
      for (Block predecessor : header.predecessors()) {
        if (!contains(predecessor) && predecessor.successors().size() == 1) {
          return predecessor;
        }
      }
    }
    return null;
  }

  public List<Exit> exits() {
    List<Exit> exits = new ArrayList<>();
    for (Block block : blocks) {
      for (Block successor : block.successors()) {
        if (!contains(successor)) {
          exits.add(new Exit(block, successor));
        }
      }
    }
    return exits;
  }

  Loop outermost() {
    return parent == null ? this : parent.outermost();
  }

  void adopt(Loop child) {
    child.parent = this;
    children.add(child);
  }
}
