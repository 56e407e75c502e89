package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries {@link Contents} along a walk of the graph that visits a block after its forward edges.
 */
final class MemoryFlow {
  private final Graph graph;
  private final Loops loops;
  private final @Nullable Contents[] atEnd;
  private Contents current = new Contents();

  /** By node id: when the walk met it. Of two nodes that dominate a place, the earlier is older. */
  private int[] times;

  private int now;

  MemoryFlow(Graph graph, Loops loops) {
    this.graph = graph;
    this.loops = loops;
    atEnd = new Contents[graph.blockCount()];
    times = new int[graph.nodeCount()];
  }

  Contents current() {
    return current;
  }

  void meet(Node node) {
    if (node.id() >= times.length) {
      times = Arrays.copyOf(times, node.id() * 2);
    }
    times[node.id()] = ++now;
  }

  private int timeOf(Node node) {
    return node.id() < times.length ? times[node.id()] : 0;
  }

  /** {@code live} are the predecessors that the walk has found to lead here. */
  void enter(Block block, List<Block> live) {
    if (live.isEmpty()) {
      return;
    }
    current = new Contents(atEnd[live.getFirst().id()]);
    if (live.size() > 1) {
      intersect(block, live);
    }
    Loop loop = loops.headedBy(block);
    if (loop != null) {
      forgetWrites(loop);
    }
  }

  void leave(Block block) {
    atEnd[block.id()] = current;
  }

  private void intersect(Block block, List<Block> live) {
    ArrayList<Contents.Entry> entries = current.entries();
    Node[] values = new Node[live.size()];
    int kept = 0;
    for (Contents.Entry entry : entries) {
      boolean everywhere = true;
      boolean same = true;
      boolean boxed = false;
      for (int i = 0; everywhere && i < values.length; i++) {
        values[i] =
            i == 0
                ? entry.value()
                : atEnd[live.get(i).id()].find(entry.base(), entry.offset(), entry.access());
        everywhere = values[i] != null;
        same &= values[i] == entry.value();
        boxed |= everywhere && values[i].isBox();
      }
      // A phi costs a register, which only a saved unboxing repays.
      if (everywhere && same) {
        entries.set(kept++, entry);
      } else if (everywhere && boxed && live.size() == block.predecessors().size()) {
        Node phi = block.add(graph.newNode(Op.PHI, Type.VALUE, values.clone()));
        entries.set(kept++, entry.holding(phi));
      }
    }
    entries.subList(kept, entries.size()).clear();
    for (Block predecessor : live) {
      current.lastSafepoint =
          Math.max(current.lastSafepoint, atEnd[predecessor.id()].lastSafepoint);
    }
  }

  private void forgetWrites(Loop loop) {
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        boolean intoNewObject =
            node.op() == Op.STORE
                && node.input(0).op() == Op.ALLOCATE
                && loop.contains(node.input(0).block());
        if (node.op() == Op.STORE && !intoNewObject) {
          forgetStore(node, null, false);
        } else {
          pass(node);
        }
      }
    }
  }

  /** Applies what a node other than a store does to memory. */
  void pass(Node node) {
    if (node.op().isSafepoint()) {
      current.lastSafepoint = now;
    }
    if (node.op() == Op.CALL) {
      current.forgetRegions(-1);
    } else if (node.op() == Op.CALL_ROUTINE) {
      current.forgetRegions(node.payload(Routine.class).writes());
    }
  }

  /**
   * Forgets what a store may overwrite. {@code previous} is what it overwrites, if that is known;
   * {@code inOrder} says that the walk has met the store's base.
   */
  void forgetStore(Node store, @Nullable Node previous, boolean inOrder) {
    ArrayList<Contents.Entry> entries = current.entries();
    Access access = store.payload(Access.class);
    int kept = 0;
    for (Contents.Entry entry : entries) {
      boolean holdsOther =
          previous != null
              && previous.isConstant()
              && entry.value().isConstant()
              && entry.value() != previous
              && entry.isAt(entry.base(), store.input(1), access);
      if (holdsOther
          || !Contents.mayOverlap(entry, store)
          || areDistinct(entry.base(), store.input(0), inOrder)) {
        entries.set(kept++, entry);
      }
    }
    entries.subList(kept, entries.size()).clear();
  }

  private boolean areDistinct(Node a, Node b, boolean inOrder) {
    if (a == b) {
      return false;
    } else if (a.isKnownObject() && b.isKnownObject()) {
      return true;
    }
    return inOrder && (timeOf(a) < timeOf(b) ? b : a).op() == Op.ALLOCATE;
  }

  /** Whether an object is certainly still in the young space. */
  boolean isYoung(Node object) {
    return object.op() == Op.ALLOCATE && timeOf(object) > current.lastSafepoint;
  }
}
