package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Vm;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/**
 * Checks, if the options ask for it, that headers are well formed, that every reference is the
 * start of an object, and that every young reference in an old object is remembered. A fault is an
 * {@link AssertionError}.
 */
final class Verifier {
  private static final long UNUSED_FLAG = 0x80L << 16;

  private final Spaces spaces;
  private final Roots roots;
  private final boolean enabled;

  /** The objects at the last check, in ascending order. */
  private long[] objects = new long[0];

  /** The same for the spaces that are walked, where a search for every value costs too much. */
  private Starts[] walked = {};

  private String moment = "";

  /** A bit for each word of a range, set where an object starts. */
  private record Starts(long start, long end, long[] bits) {
    Starts(long start, long end) {
      this(start, end, new long[(int) ((end - start) / Long.BYTES / Long.SIZE) + 1]);
    }

    void add(long object) {
      long index = (object - start) / Long.BYTES;
      bits[(int) (index / Long.SIZE)] |= 1L << index;
    }

    boolean has(long word) {
      long index = (word - start) / Long.BYTES;
      return word >= start
          && word < end
          && word % Long.BYTES == 0
          && (bits[(int) (index / Long.SIZE)] & 1L << index) != 0;
    }
  }

  Verifier(Spaces spaces, Roots roots, boolean enabled) {
    this.spaces = spaces;
    this.roots = roots;
    this.enabled = enabled;
  }

  /** Makes an operator reject what was not an object at the last check. */
  LongUnaryOperator checking(LongUnaryOperator operator) {
    return enabled ? new Checking(operator) : operator;
  }

  void verify(String when) {
    if (!enabled) {
      return;
    }
    moment = when;
    objects = findObjects();
    long[] remembered = findRemembered();
    for (long object : objects) {
      checkValues(object, remembered);
    }
    LongUnaryOperator check = checking(LongUnaryOperator.identity());
    roots.slots().updateStrong(check);
    roots.slots().updateWeak(check);
    roots.finalizers().updateRegistered(check);
    roots.finalizers().updateQueued(check);
    for (int index = 0; index < roots.peers().size(); index++) {
      check.applyAsLong(roots.peers().objectAt(index));
    }
  }

  private long[] findObjects() {
    LongList found = new LongList();
    LargeSpace large = spaces.large;
    long largeBytes = 0;
    for (int i = 0; i < large.objects.size(); i++) {
      largeBytes += checkHeader(large.objects.get(i), large.space.top);
      found.add(large.objects.get(i));
    }
    if (largeBytes != large.used()) {
      throw fault("the headers of large objects disagree with the sizes allocated");
    }
    walked =
        new Starts[] {
          walk(spaces.old.start, spaces.old.top, found),
          walk(spaces.survivors.start, spaces.survivors.top, found),
          walk(spaces.edenBottom, spaces.edenBottom + spaces.edenUsed(), found)
        };
    return sorted(found);
  }

  private Starts walk(long start, long end, LongList found) {
    Starts starts = new Starts(start, end);
    for (long object = start; object < end; object += checkHeader(object, end)) {
      found.add(object);
      starts.add(object);
    }
    return starts;
  }

  private long checkHeader(long object, long end) {
    long header = Layout.load(object);
    long size = Layout.sizeOf(object);
    int format = Layout.format(header);
    if (format > Header.PAIRS
        || (header & (Layout.AWAITED | UNUSED_FLAG)) != 0
        || size < Header.BODY
        || size > end - object
        || format == Header.PAIRS && Header.length(object) % 2 != 0) {
      throw fault("bad header in " + describe(object));
    }
    if ((header & Layout.DESCRIBED) != 0 && !roots.slots().exists(Layout.descriptor(header))) {
      throw fault("the descriptor is not a slot in " + describe(object));
    }
    return size;
  }

  private long[] findRemembered() {
    LongList slots = new LongList();
    long end = Vm.get(spaces.vm, Vm.REMEMBERED_TOP);
    for (long entry = spaces.remembered.start; entry < end; entry += Long.BYTES) {
      long slot = Layout.load(entry);
      if (!isValueOfOldObject(slot)) {
        throw fault("the remembered slot " + hex(slot) + " is not a value of an old object");
      }
      slots.add(slot);
    }
    return sorted(slots);
  }

  private boolean isValueOfOldObject(long slot) {
    int before = -Arrays.binarySearch(objects, slot) - 2;
    if (before < 0 || slot >= spaces.vm) {
      return false;
    }
    long object = objects[before];
    long size = Layout.sizeOf(object);
    return slot - object >= Layout.firstValue(Layout.load(object), size) && slot - object < size;
  }

  private void checkValues(long object, long[] remembered) {
    long size = Layout.sizeOf(object);
    long firstValue = Layout.firstValue(Layout.load(object), size);
    for (long offset = firstValue; offset < size; offset += Long.BYTES) {
      long word = Layout.load(object + offset);
      if (isDangling(word)) {
        throw fault(
            hex(word) + " is not an object, at offset " + offset + " of " + describe(object));
      }
      if (object < spaces.vm
          && Heap.isYoung(spaces.vm, word)
          && Arrays.binarySearch(remembered, object + offset) < 0) {
        throw fault("young but not remembered, at offset " + offset + " of " + describe(object));
      }
    }
  }

  private boolean isDangling(long word) {
    if (!Layout.isObject(word)) {
      return false;
    }
    for (Starts starts : walked) {
      if (starts.has(word)) {
        return false;
      }
    }
    return Arrays.binarySearch(objects, word) < 0;
  }

  private static long[] sorted(LongList list) {
    long[] items = new long[list.size()];
    for (int i = 0; i < items.length; i++) {
      items[i] = list.get(i);
    }
    Arrays.sort(items);
    return items;
  }

  private AssertionError fault(String what) {
    return new AssertionError("heap check " + moment + ": " + what);
  }

  private static String describe(long object) {
    return hex(object)
        + " (kind "
        + Header.kind(object)
        + ", header "
        + hex(Layout.load(object))
        + ")";
  }

  private static String hex(long word) {
    return "0x" + Long.toHexString(word);
  }

  private final class Checking implements LongUnaryOperator {
    private final LongUnaryOperator operator;

    Checking(LongUnaryOperator operator) {
      this.operator = operator;
    }

    @Override
    public long applyAsLong(long word) {
      if (isDangling(word)) {
        throw fault("the root " + hex(word) + " is not an object: stale, or visited twice");
      }
      return operator.applyAsLong(word);
    }
  }
}
