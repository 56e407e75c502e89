package dev.perigee.jit.loops;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** What a loop may do to memory that existed before it. */
final class LoopEffects {
  /** Past this many stores, a store counts as writing all of its region. */
  private static final int MAX_STORES = 128;

  private final Loop loop;
  private final List<Node> stores = new ArrayList<>();

  /** Allocation and other threads write the context block without a store in the graph. */
  private long writtenWhole = Region.CONTEXT.mask();

  private boolean hasSafepoint;

  LoopEffects(Loop loop) {
    this.loop = loop;
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        hasSafepoint |= node.op().isSafepoint();
        switch (node.op()) {
          case CALL -> writtenWhole = -1;
          case CALL_ROUTINE -> writtenWhole |= node.payload(Routine.class).writes();
          case STORE -> addStore(node);
          default -> {}
        }
      }
    }
  }

  boolean hasSafepoint() {
    return hasSafepoint;
  }

  /** For a load whose address is invariant. */
  boolean mayChange(Node load) {
    Region region = regionOf(load);
    if (!region.immutable() && (writtenWhole & region.mask()) != 0) {
      return true;
    }
    for (Node store : stores) {
      if (regionOf(store).overlaps(region) && !areApart(store, load)) {
        return true;
      }
    }
    return false;
  }

  private void addStore(Node store) {
    Node base = store.input(0);
    if (base.op() == Op.ALLOCATE && loop.contains(base.block())) {
      return;
    }
    if (stores.size() < MAX_STORES || regionOf(store).immutable()) {
      stores.add(store);
    } else {
      writtenWhole |= regionOf(store).mask();
    }
  }

  private static boolean areApart(Node store, Node load) {
    Node a = store.input(0);
    Node b = load.input(0);
    if (a != b && a.isKnownObject() && b.isKnownObject()) {
      return true;
    }
    boolean sameOrDisjoint = a == b || a.type() == Type.VALUE && b.type() == Type.VALUE;
    return sameOrDisjoint && (endsBefore(store, load) || endsBefore(load, store));
  }

  private static boolean endsBefore(Node first, Node second) {
    int bytes = first.payload(Access.class).width().bytes();
    return first.input(1).isConstant()
        && second.input(1).isConstant()
        && first.input(1).immediate() + bytes <= second.input(1).immediate();
  }

  private static Region regionOf(Node access) {
    return access.payload(Access.class).region();
  }
}
