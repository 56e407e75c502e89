package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Word;
import java.util.function.LongUnaryOperator;

/** The objects registered for finalization, and the queue of those found dead. */
final class Finalizers {
  private final long vm;
  private final LongList registered = new LongList();
  private final LongList queue = new LongList();
  private int queueHead;

  /** Entries before these are old. */
  private int firstYoungRegistered;

  private int firstYoungQueued;

  Finalizers(long vm) {
    this.vm = vm;
  }

  void register(long object) {
    if (Layout.setFlag(object, Layout.FINALIZABLE)) {
      registered.add(object);
    }
  }

  boolean hasRegistered() {
    return !registered.isEmpty();
  }

  boolean hasPending() {
    return queueHead < queue.size();
  }

  long next() {
    if (!hasPending()) {
      return Word.NONE;
    }
    long object = queue.get(queueHead++);
    Layout.clearFlag(object, Layout.FINALIZABLE);
    if (!hasPending()) {
      queue.clear();
      queueHead = 0;
      firstYoungQueued = 0;
    }
    return object;
  }

  void queueAll() {
    while (!registered.isEmpty()) {
      queue.add(registered.removeLast());
    }
    firstYoungRegistered = 0;
  }

  /** Queues the unmarked objects, latest first, and tells whether there were any. */
  boolean queueDead(Marks marks) {
    for (int i = registered.size() - 1; i >= 0; i--) {
      if (marks.isUnmarked(registered.get(i))) {
        queue.add(registered.get(i));
      }
    }
    int before = registered.size();
    int kept = 0;
    for (int i = 0; i < before; i++) {
      if (!marks.isUnmarked(registered.get(i))) {
        registered.set(kept++, registered.get(i));
      }
    }
    registered.truncate(kept);
    firstYoungRegistered = kept;
    return kept < before;
  }

  /** A minor collection finalizes nothing, so both lists are its roots. */
  void updateYoung(LongUnaryOperator relocate) {
    firstYoungRegistered = update(registered, firstYoungRegistered, relocate);
    firstYoungQueued = update(queue, Math.max(queueHead, firstYoungQueued), relocate);
  }

  void updateRegistered(LongUnaryOperator relocate) {
    update(registered, 0, relocate);
  }

  void updateQueued(LongUnaryOperator relocate) {
    update(queue, queueHead, relocate);
  }

  /** Returns the index of the first entry from {@code from} on that is still young, or the size. */
  private int update(LongList list, int from, LongUnaryOperator relocate) {
    int firstYoung = list.size();
    for (int i = list.size() - 1; i >= from; i--) {
      list.set(i, relocate.applyAsLong(list.get(i)));
      if (Heap.isYoung(vm, list.get(i))) {
        firstYoung = i;
      }
    }
    return firstYoung;
  }
}
