package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The table of peers and their objects. A minor collection visits only those of young objects. */
final class Peers {
  private final long vm;
  private final List<@Nullable Peer> peers = new ArrayList<>();

  /** By index; {@link Word#NONE} where the entry is dead or free. */
  private final LongList objects = new LongList();

  private final LongList young = new LongList();
  private final LongList dead = new LongList();
  private final LongList free = new LongList();

  Peers(long vm) {
    this.vm = vm;
  }

  int attach(long object, Peer peer) {
    if (free.isEmpty()) {
      free.add(peers.size());
      peers.add(null);
      objects.add(Word.NONE);
    }
    int index = (int) free.removeLast();
    peers.set(index, peer);
    objects.set(index, object);
    if (Heap.isYoung(vm, object)) {
      young.add(index);
    }
    return index;
  }

  Peer get(int index) {
    Peer peer = peers.get(index);
    if (peer == null) {
      throw new IllegalStateException("peer " + index + " has been released");
    }
    return peer;
  }

  int size() {
    return objects.size();
  }

  long objectAt(int index) {
    return objects.get(index);
  }

  void sweepYoung(LongUnaryOperator survivor) {
    int kept = 0;
    for (int i = 0; i < young.size(); i++) {
      int index = (int) young.get(i);
      if (Heap.isYoung(vm, sweep(index, survivor))) {
        young.set(kept++, index);
      }
    }
    young.truncate(kept);
  }

  /** Drops the peers of dead objects, and lets the others update their references. */
  void sweepAll(LongUnaryOperator survivor, LongUnaryOperator relocate) {
    for (int index = 0; index < size(); index++) {
      if (objects.get(index) != Word.NONE && sweep(index, survivor) != Word.NONE) {
        get(index).updateReferences(relocate);
      }
    }
  }

  private long sweep(int index, LongUnaryOperator survivor) {
    long object = survivor.applyAsLong(objects.get(index));
    objects.set(index, object);
    if (object == Word.NONE) {
      dead.add(index);
    }
    return object;
  }

  void releaseDead() {
    while (!dead.isEmpty()) {
      int index = (int) dead.removeLast();
      release(index);
      free.add(index);
    }
  }

  void releaseAll() {
    for (int index = 0; index < size(); index++) {
      release(index);
    }
  }

  private void release(int index) {
    Peer peer = peers.set(index, null);
    if (peer != null) {
      peer.release();
    }
  }
}
