package dev.perigee.lua.polyglot;

import dev.perigee.gc.heap.Slots;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Keeps alive the Lua objects that the host holds, until Java collects their holders. */
final class Leases implements BooleanSupplier {
  private final Slots slots;
  private final ReferenceQueue<LuaObject> dropped = new ReferenceQueue<>();

  /** A reference is queued only if it is itself reachable. Each knows its index here. */
  private final List<Lease> all = new ArrayList<>();

  /** Whether the host has run since Java was last asked to collect. */
  private boolean mayHaveDropped;

  Leases(Slots slots) {
    this.slots = slots;
  }

  /** Returns a slot that holds the word. */
  int take(LuaObject holder, long word) {
    freeDropped();
    Lease lease = new Lease(holder, dropped, slots.strong(word), all.size());
    all.add(lease);
    return lease.slot;
  }

  /** Slots belong to the thread that runs Lua, so it is the one to free them. */
  void freeDropped() {
    mayHaveDropped = true;
    for (Reference<?> next = dropped.poll(); next instanceof Lease lease; next = dropped.poll()) {
      free(lease);
    }
  }

  /**
   * For a full heap. Java feels no pressure from what its small holders keep alive, so it has to be
   * asked to collect them. Tells whether any had been dropped.
   */
  @Override
  public boolean getAsBoolean() {
    int before = all.size();
    if (mayHaveDropped && before > 0) {
      mayHaveDropped = false;
      System.gc();
      for (int index = before - 1; index >= 0; index--) {
        if (all.get(index).refersTo(null)) {
          free(all.get(index));
        }
      }
    }
    return all.size() < before;
  }

  private void free(Lease lease) {
    if (lease.index < 0) {
      return;
    }
    Lease last = all.removeLast();
    if (last != lease) {
      all.set(lease.index, last);
      last.index = lease.index;
    }
    lease.index = -1;
    slots.free(lease.slot);
  }

  private static final class Lease extends PhantomReference<LuaObject> {
    private final int slot;
    private int index;

    Lease(LuaObject holder, ReferenceQueue<LuaObject> queue, int slot, int index) {
      super(holder, queue);
      this.slot = slot;
      this.index = index;
    }
  }
}
