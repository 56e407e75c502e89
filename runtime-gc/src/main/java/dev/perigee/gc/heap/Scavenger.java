package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/**
 * The minor collection. It copies live young objects depth first, which keeps a parent near its
 * children: eden's to the empty survivor space, and earlier survivors to old space. An object is
 * scanned while it is copied, so each word is read once. As an operator, it relocates a root.
 */
final class Scavenger implements LongUnaryOperator {
  /**
   * A copied object's header is this format, under the copy's distance from {@code vm} in words.
   */
  private static final long FORWARDED = (long) Header.FORMAT_MASK << 16;

  private static final int DISTANCE_SHIFT = 21;

  private static final long FROM_WORDS = (Spaces.EDEN_BYTES + Spaces.SURVIVOR_BYTES) / Long.BYTES;

  /** From this size on, raw contents are worth a call of the bulk copy. */
  private static final long BULK_BYTES = 128;

  /** Under stress, how far eden's bottom wanders before it starts over. */
  private static final long WANDER_BYTES = 1 << 20;

  private final Spaces spaces;
  private final Roots roots;
  private final Verifier verifier;
  private final boolean stressed;
  private final long vm;
  private final long edenStart;
  private final LongUnaryOperator survivor = new Survivor();

  /** Pairs, up to {@link #depth}: a slot to update, and the from-space object that it refers to. */
  private long[] pending = new long[4096];

  private int depth;
  private long fromStart;
  private long survivorTop;
  private long survivorLimit;
  private long oldTop;
  private long rememberedTop;
  private long rootsVisited;

  Scavenger(Spaces spaces, Roots roots, Verifier verifier, boolean stressed) {
    this.spaces = spaces;
    this.roots = roots;
    this.verifier = verifier;
    this.stressed = stressed;
    vm = spaces.vm;
    edenStart = spaces.eden.start;
  }

  /**
   * Empties eden.
   *
   * @param survivorBytes how much may stay young; zero promotes everything
   * @param spareBytes how much of each emptied space stays committed
   * @return the work done, as the number of bytes that would take as long to copy
   */
  long collect(long survivorBytes, long spareBytes) {
    Space to = spaces.emptySurvivors;
    spaces.eden.top = Vm.get(vm, Vm.ALLOCATION_TOP);
    fromStart = Math.min(spaces.survivors.start, spaces.eden.start);
    survivorTop = to.start;
    survivorLimit = to.start + survivorBytes;
    oldTop = spaces.old.top;
    rootsVisited = 0;
    if (spaces.edenUsed() + spaces.survivors.used() > spaces.old.end - oldTop) {
      throw new HeapExhausted();
    }

    long rememberedEnd = Vm.get(vm, Vm.REMEMBERED_TOP);
    rememberedTop = rememberedEnd;
    for (long entry = spaces.remembered.start; entry < rememberedEnd; entry += Long.BYTES) {
      updateRemembered(Layout.load(entry));
    }
    roots.slots().updateYoung(this);
    roots.finalizers().updateYoung(this);
    roots.client().updateRoots(verifier.checking(this), false);
    roots.client().updateWeakRoots(verifier.checking(survivor), false);
    roots.peers().sweepYoung(survivor);

    long copied = survivorTop - to.start + oldTop - spaces.old.top;
    to.top = survivorTop;
    spaces.old.top = oldTop;
    keepRememberedFrom(rememberedEnd, spareBytes);
    vacate(spareBytes);
    return copied + rootsVisited * Long.BYTES;
  }

  private void keepRememberedFrom(long firstEntry, long spareBytes) {
    Space remembered = spaces.remembered;
    long bytes = rememberedTop - firstEntry;
    if (bytes > 0) {
      Memory.copy(firstEntry, remembered.start, bytes);
    }
    remembered.top = rememberedTop;
    remembered.shrinkTo(remembered.start + bytes, spareBytes);
    Vm.set(vm, Vm.REMEMBERED_TOP, remembered.top);
  }

  private void vacate(long spareBytes) {
    Space eden = spaces.eden;
    Space from = spaces.survivors;
    if (stressed) {
      eden.poisonFrom(spaces.edenBottom);
      from.poisonFrom(from.start);
      spaces.edenBottom = eden.used() < WANDER_BYTES ? eden.top : eden.start;
    }
    eden.shrinkTo(spaces.edenBottom, spareBytes);
    Vm.set(vm, Vm.ALLOCATION_TOP, eden.top);
    from.shrinkTo(from.start, spareBytes);
    spaces.survivors = spaces.emptySurvivors;
    spaces.emptySurvivors = from;
  }

  /** A stale or repeated entry no longer refers to from-space, so it drops out here. */
  private void updateRemembered(long slot) {
    rootsVisited++;
    long word = Layout.load(slot);
    if (isInFromSpace(word)) {
      depth = push(0, slot, word);
      drain();
    }
  }

  @Override
  public long applyAsLong(long word) {
    rootsVisited++;
    if (!isInFromSpace(word)) {
      return word;
    }
    long copy = evacuate(word);
    drain();
    return copy;
  }

  private void drain() {
    while (depth != 0) {
      updateBatch();
    }
  }

  private void updateBatch() {
    int budget = Layout.BATCH;
    do {
      depth -= 2;
      long slot = pending[depth];
      long copy = evacuate(pending[depth + 1]);
      Layout.store(slot, copy);
      if (slot < vm && copy > vm) {
        Layout.store(rememberedTop, slot);
        rememberedTop += Long.BYTES;
      }
    } while (depth != 0 && --budget != 0);
  }

  private long evacuate(long object) {
    long header = Layout.load(object);
    if (isForwarded(header)) {
      return forwardee(header);
    }
    long second = Layout.load(object + Long.BYTES);
    long size = Layout.size(header, second);
    long copy = allocate(object, size);
    Layout.store(object, copy - vm << DISTANCE_SHIFT | FORWARDED);
    Layout.store(copy, header);
    Layout.store(copy + Long.BYTES, second);
    long firstValue = Layout.firstValue(header, size);
    if (firstValue >= BULK_BYTES) {
      Memory.copy(object + Header.BODY, copy + Header.BODY, size - Header.BODY);
      return copy;
    }
    int top = depth;
    // With "!=" HotSpot does not take this for a counted loop, whose set-up would outweigh it.
    for (long offset = size - Long.BYTES; offset != Long.BYTES; offset -= Long.BYTES) {
      long word = Layout.load(object + offset);
      Layout.store(copy + offset, word);
      if (isInFromSpace(word) && firstValue != size) {
        top = push(top, copy + offset, word);
      }
    }
    if (firstValue == Long.BYTES && isInFromSpace(second)) {
      top = push(top, copy + Long.BYTES, second);
    }
    depth = top;
    return copy;
  }

  private int push(int top, long slot, long object) {
    if (top == pending.length) {
      pending = Arrays.copyOf(pending, top * 2);
    }
    pending[top] = slot;
    pending[top + 1] = object;
    return top + 2;
  }

  private long allocate(long object, long size) {
    long copy = survivorTop;
    if (copy + size <= survivorLimit && Word.below(object - edenStart, Spaces.EDEN_BYTES)) {
      survivorTop = copy + size;
    } else {
      copy = oldTop;
      oldTop = copy + size;
    }
    return copy;
  }

  /** The rotation moves a token's tag to the top, so one comparison tests range and alignment. */
  private boolean isInFromSpace(long word) {
    return Word.below(Long.rotateRight(word - fromStart, 3), FROM_WORDS);
  }

  private static boolean isForwarded(long header) {
    return (header & FORWARDED) == FORWARDED;
  }

  private long forwardee(long header) {
    return vm + (header >> DISTANCE_SHIFT);
  }

  private final class Survivor implements LongUnaryOperator {
    @Override
    public long applyAsLong(long word) {
      if (!isInFromSpace(word)) {
        return word;
      }
      long header = Layout.load(word);
      return isForwarded(header) ? forwardee(header) : Word.NONE;
    }
  }
}
