package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import java.util.function.LongUnaryOperator;

/**
 * The major collection, which starts with nothing young. It marks, then slides the old objects down
 * and updates their references in a single pass. As an operator, it relocates a root.
 */
final class Compactor implements LongUnaryOperator {
  /**
   * What a collection found.
   *
   * @param metWeak a weak container is live
   * @param observable a weak entry was removed or a finalizer queued
   */
  record Outcome(boolean metWeak, boolean observable, long removedEntries) {}

  private final Spaces spaces;
  private final Roots roots;
  private final Verifier verifier;
  private final Marks marks;

  Compactor(Spaces spaces, Roots roots, Verifier verifier) {
    this.spaces = spaces;
    this.roots = roots;
    this.verifier = verifier;
    marks = new Marks(spaces.large);
  }

  /** Unless {@code clearsWeak}, weak containers are strong and nothing is finalized. */
  Outcome collect(boolean clearsWeak) {
    marks.reset(spaces.old);
    Outcome outcome = mark(clearsWeak);
    roots.client().updateWeakRoots(verifier.checking(new Survivor(false)), true);
    compact();
    updateRoots();
    return outcome;
  }

  private Outcome mark(boolean clearsWeak) {
    Finalizers finalizers = roots.finalizers();
    Marker marker = new Marker(spaces.vm, marks, roots, verifier, clearsWeak);
    WeakEntries weak = marker.weakEntries();
    roots.slots().setMarker(marker);
    roots.slots().updateStrong(marker);
    finalizers.updateQueued(marker);
    if (!clearsWeak) {
      finalizers.updateRegistered(marker);
    }
    roots.client().updateRoots(verifier.checking(marker), true);
    marker.drain();
    weak.clearDeadValues();

    boolean resurrects = finalizers.queueDead(marks);
    finalizers.updateQueued(marker);
    marker.drain();
    weak.clearDeadValues();
    weak.clearDeadKeys();
    roots.slots().setMarker(null);
    long removed = weak.removedEntries();
    return new Outcome(weak.metContainer() || !clearsWeak, resurrects || removed > 0, removed);
  }

  private void compact() {
    Space from = spaces.old;
    Space to = spaces.compacted;
    long newTop = marks.plan(to.start);
    for (long object = marks.nextLive(from.start); object < from.top; ) {
      object = moveBatch(object, from.top);
    }
    LargeSpace large = spaces.large;
    large.sweep(to != from);
    for (int i = 0; i < large.objects.size(); i++) {
      move(large.objects.get(i), large.objects.get(i));
    }
    if (to != from) {
      from.poisonFrom(from.start);
      from.setTop(from.start);
      spaces.old = to;
      spaces.compacted = from;
    }
    to.setTop(newTop);
  }

  /** Moves live objects from {@code first} on, and returns the next. */
  private long moveBatch(long first, long end) {
    long object = first;
    long destination = marks.relocate(first);
    int budget = Layout.BATCH;
    do {
      long size = move(object, destination);
      destination += size;
      object = marks.nextLive(object + size);
    } while (object < end && --budget != 0);
    return object;
  }

  /** Copies upward from the first word, which is safe as objects only slide down. */
  private long move(long object, long destination) {
    long header = Layout.load(object);
    long size = Layout.size(header, Layout.load(object + Header.HASH));
    long firstValue = Layout.firstValue(header, size);
    boolean moves = destination != object;
    for (long offset = moves ? 0 : firstValue; offset != size; offset += Long.BYTES) {
      long word = Layout.load(object + offset);
      long updated = offset < firstValue ? word : marks.relocate(word);
      if (moves || updated != word) {
        Layout.store(destination + offset, updated);
      }
    }
    return size;
  }

  private void updateRoots() {
    LongUnaryOperator survivor = new Survivor(true);
    LongUnaryOperator checked = verifier.checking(this);
    roots.slots().updateStrong(this);
    roots.slots().updateWeak(survivor);
    roots.finalizers().updateRegistered(this);
    roots.finalizers().updateQueued(this);
    roots.client().updateRoots(checked, true);
    roots.peers().sweepAll(survivor, checked);
    roots.client().updateWeakRoots(checked, true);
  }

  @Override
  public long applyAsLong(long word) {
    return marks.relocate(word);
  }

  private final class Survivor implements LongUnaryOperator {
    private final boolean moved;

    Survivor(boolean moved) {
      this.moved = moved;
    }

    @Override
    public long applyAsLong(long word) {
      if (marks.isUnmarked(word)) {
        return Word.NONE;
      }
      return moved ? marks.relocate(word) : word;
    }
  }
}
