package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import java.util.function.LongUnaryOperator;

/** Traces the live objects of one major collection. As an operator, it marks a root. */
final class Marker implements LongUnaryOperator {
  /** A long array is scanned in pieces of this size, which keeps the stack short. */
  private static final long PIECE_BYTES = 4096;

  private final long vm;
  private final Marks marks;
  private final Peers peers;
  private final HeapClient client;
  private final LongUnaryOperator checkedRoots;
  private final WeakEntries weakEntries;
  private final boolean clearsWeak;
  private final Waiters waiters = new Waiters();

  /** Marked objects that are yet to be scanned. */
  private final LongList stack = new LongList();

  /** The unscanned rests of long arrays: start, end, format. */
  private final LongList rests = new LongList();

  /** Payloads whose wait is over: a reference, or the complement of a peer's index. */
  private final LongList woken = new LongList();

  /**
   * Arrays that roots refer to. They are scanned last, since a compiled frame may hold the array of
   * a weak container, which must get to describe it first.
   */
  private final LongList rootArrays = new LongList();

  private int lastDescriptor;

  Marker(long vm, Marks marks, Roots roots, Verifier verifier, boolean clearsWeak) {
    this.vm = vm;
    this.marks = marks;
    peers = roots.peers();
    client = roots.client();
    checkedRoots = verifier.checking(this);
    weakEntries = new WeakEntries(this, marks, waiters, client);
    this.clearsWeak = clearsWeak;
    for (int index = 0; index < peers.size(); index++) {
      if (peers.objectAt(index) != Word.NONE) {
        waiters.add(peers.objectAt(index), ~index);
      }
    }
  }

  WeakEntries weakEntries() {
    return weakEntries;
  }

  @Override
  public long applyAsLong(long word) {
    if (marks.isUnmarked(word)) {
      marks.mark(word);
      int format = Layout.format(Layout.load(word));
      (format == Header.VALUES || format == Header.PAIRS ? rootArrays : stack).add(word);
    }
    return word;
  }

  void mark(long word) {
    if (marks.isUnmarked(word)) {
      marks.mark(word);
      stack.add(word);
    }
  }

  /** Marks all that the marked objects reach. */
  void drain() {
    while (true) {
      if (!stack.isEmpty()) {
        scanBatch();
      } else if (!rests.isEmpty()) {
        int format = (int) rests.removeLast();
        long end = rests.removeLast();
        scanRange(rests.removeLast(), end, format);
      } else if (!woken.isEmpty()) {
        wake(woken.removeLast());
      } else if (!rootArrays.isEmpty()) {
        long array = rootArrays.removeLast();
        if (!marks.isScanned(array)) {
          stack.add(array);
        }
      } else {
        return;
      }
    }
  }

  private void scanBatch() {
    int budget = Layout.BATCH;
    do {
      scan(stack.removeLast());
    } while (!stack.isEmpty() && --budget != 0);
  }

  private void wake(long payload) {
    if (payload < 0) {
      peers.get((int) ~payload).updateReferences(checkedRoots);
    } else {
      mark(payload);
    }
  }

  private void scan(long object) {
    long header = Layout.load(object);
    if (clearsWeak && isWeak(object, header)) {
      weakEntries.scanContainer(object);
      return;
    }
    long size = Layout.size(header, Layout.load(object + Header.HASH));
    enter(object, header, size);
    scanRange(object + Layout.firstValue(header, size), object + size, Layout.format(header));
  }

  private boolean isWeak(long object, long header) {
    return (header & Layout.WEAK) != 0
        || (header & Layout.DESCRIBED) != 0 && client.hasBecomeWeak(object);
  }

  /** Does all of scanning an object but for its values. */
  void enter(long object, long header, long size) {
    marks.markScanned(object, size);
    if ((header & Layout.DESCRIBED) != 0 && Layout.descriptor(header) != lastDescriptor) {
      lastDescriptor = Layout.descriptor(header);
      mark(Layout.load(vm + lastDescriptor));
    }
    if ((header & Layout.AWAITED) != 0) {
      waiters.take(object, woken);
    }
  }

  void scanRange(long start, long end, int format) {
    long pieceEnd = Math.min(end, start + PIECE_BYTES);
    if (pieceEnd < end) {
      rests.add(pieceEnd);
      rests.add(end);
      rests.add(format);
    }
    if (format == Header.PAIRS) {
      weakEntries.scanPairs(start, pieceEnd, false, false);
      return;
    }
    for (long slot = pieceEnd; slot != start; ) {
      slot -= Long.BYTES;
      mark(Layout.load(slot));
    }
  }
}
