package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** What memory is known to hold at one place: a short list, whose oldest entries are forgotten. */
final class Contents {
  private static final int MAX_ENTRIES = 96;

  private ArrayList<Entry> entries;

  /** Most blocks change nothing, so a copy shares the list until one of the two does. */
  private boolean shared;

  /** Allocations later than this time have not been through a safepoint. */
  int lastSafepoint;

  record Entry(Node base, Node offset, Access access, Node value) {
    boolean isAt(Node otherBase, Node otherOffset, Access other) {
      return base == otherBase
          && offset == otherOffset
          && access.width() == other.width()
          && access.region().id() == other.region().id();
    }

    Entry holding(Node other) {
      return new Entry(base, offset, access, other);
    }
  }

  Contents() {
    entries = new ArrayList<>();
  }

  Contents(Contents other) {
    entries = other.entries;
    shared = true;
    other.shared = true;
    lastSafepoint = other.lastSafepoint;
  }

  /** The live list. */
  ArrayList<Entry> entries() {
    if (shared) {
      entries = new ArrayList<>(entries);
      shared = false;
    }
    return entries;
  }

  /** Other threads and the back end's own sequences write the context block's fields. */
  static boolean isTracked(Access access) {
    return access.region().id() != Region.CONTEXT.id() && access.region().id() != Region.RAW.id();
  }

  @Nullable Node find(Node base, Node offset, Access access) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).isAt(base, offset, access)) {
        return entries.get(i).value();
      }
    }
    return null;
  }

  void add(Node base, Node offset, Access access, Node value) {
    if (entries().size() == MAX_ENTRIES) {
      entries.subList(0, MAX_ENTRIES / 4).clear();
    }
    entries.add(new Entry(base, offset, access, value));
  }

  /** A test has shown what a loaded value is. */
  void replaceValue(Node loaded, Node constant) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).value() == loaded) {
        entries().set(i, entries.get(i).holding(constant));
      }
    }
  }

  void forgetRegions(long regions) {
    int kept = 0;
    for (Entry entry : entries()) {
      Region region = entry.access().region();
      if (region.immutable() || (region.mask() & regions) == 0) {
        entries.set(kept++, entry);
      }
    }
    entries.subList(kept, entries.size()).clear();
  }

  /** Whether a store could touch an entry's bytes, if their bases were the same. */
  static boolean mayOverlap(Entry entry, Node store) {
    Access access = store.payload(Access.class);
    return entry.access().region().overlaps(access.region()) && offsetsMayMeet(entry, store);
  }

  /** Forgets what a load may read, through whichever region. */
  void forgetRead(Node load) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      Entry entry = entries.get(i);
      boolean ofObjects = entry.base().type() == Type.VALUE && load.input(0).type() == Type.VALUE;
      if (!ofObjects || offsetsMayMeet(entry, load)) {
        entries().remove(i);
      }
    }
  }

  private static boolean offsetsMayMeet(Entry entry, Node loadOrStore) {
    Access access = loadOrStore.payload(Access.class);
    Node a = entry.offset();
    Node b = loadOrStore.input(1);
    if (variablePart(a) != variablePart(b)) {
      return true;
    }
    long distance = constantPart(b) - constantPart(a);
    return distance < entry.access().width().bytes() && -distance < access.width().bytes();
  }

  private static @Nullable Node variablePart(Node offset) {
    if (offset.isConstant()) {
      return null;
    }
    return offset.op() == Op.ADD && offset.input(1).isConstant() ? offset.input(0) : offset;
  }

  private static long constantPart(Node offset) {
    if (offset.isConstant()) {
      return offset.immediate();
    }
    return variablePart(offset) == offset ? 0 : offset.input(1).immediate();
  }
}
