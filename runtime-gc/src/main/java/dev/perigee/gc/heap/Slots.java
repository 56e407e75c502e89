package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * References at fixed places in the context block, each named by its offset from {@code vm}. Code
 * may read a slot directly, but only {@link #set} may change its reference. A new slot's payload is
 * zero.
 */
public final class Slots {
  private static final int CAPACITY = (Spaces.CONTEXT_BYTES - Vm.SLOTS) / Vm.SLOT_SIZE;

  private static final byte FREE = 0;
  private static final byte STRONG = 1;
  private static final byte WEAK = 2;
  private static final byte DYING = 3;

  private final long vm;
  private final LongList free = new LongList();
  private final LongList dying = new LongList();

  /** Every slot that holds a young reference, once; {@link #listedYoung} has the same members. */
  private final LongList young = new LongList();

  private boolean[] listedYoung = new boolean[64];
  private byte[] states = new byte[64];
  private @Nullable Runnable[] deathCallbacks = new Runnable[64];
  private int count;
  private @Nullable LongUnaryOperator marker;

  Slots(long vm) {
    this.vm = vm;
  }

  public int strong(long word) {
    return take(STRONG, word, null);
  }

  /**
   * A slot that only objects described by it keep alive. When its object dies in a major collection
   * it is cleared; then all callbacks run, and after that the dead slots free themselves.
   */
  public int weak(long object, Runnable onDeath) {
    return take(WEAK, object, onDeath);
  }

  /**
   * Frees a slot without running its callback. Does nothing to one that is about to free itself.
   */
  public void free(int slot) {
    int index = indexOf(slot);
    if (states[index] == FREE) {
      throw new IllegalStateException("slot " + slot + " is already free");
    }
    if (states[index] != DYING) {
      recycle(index);
    }
  }

  /** Whether a major collection is finding out what is alive. */
  public boolean isMarking() {
    return marker != null;
  }

  /**
   * While marking, for a root that refers to objects through weak slots. The slots themselves are
   * updated with the others.
   */
  public void keepAlive(int[] weakSlots) {
    for (int slot : weakSlots) {
      Objects.requireNonNull(marker).applyAsLong(get(slot));
    }
  }

  /** Null except while a major collection marks. */
  void setMarker(@Nullable LongUnaryOperator value) {
    marker = value;
  }

  public long get(int slot) {
    return Layout.load(vm + slot);
  }

  public void set(int slot, long word) {
    Layout.store(vm + slot, word);
    int index = indexOf(slot);
    if (Heap.isYoung(vm, word) && !listedYoung[index]) {
      listedYoung[index] = true;
      young.add(index);
    }
  }

  private int take(byte state, long word, @Nullable Runnable onDeath) {
    int index = free.isEmpty() ? append() : (int) free.removeLast();
    states[index] = state;
    deathCallbacks[index] = onDeath;
    int slot = slotAt(index);
    Layout.store(vm + slot + Vm.SLOT_PAYLOAD, 0);
    set(slot, word);
    return slot;
  }

  private int append() {
    if (count == CAPACITY) {
      throw new HeapExhausted();
    }
    if (count == states.length) {
      states = Arrays.copyOf(states, count * 2);
      listedYoung = Arrays.copyOf(listedYoung, count * 2);
      deathCallbacks = Arrays.copyOf(deathCallbacks, count * 2);
    }
    return count++;
  }

  private void recycle(int index) {
    Layout.store(vm + slotAt(index), Word.NONE);
    states[index] = FREE;
    deathCallbacks[index] = null;
    free.add(index);
  }

  boolean exists(int slot) {
    return slot >= Vm.SLOTS && slot % Vm.SLOT_SIZE == 0 && indexOf(slot) < count;
  }

  void updateYoung(LongUnaryOperator relocate) {
    int kept = 0;
    for (int i = 0; i < young.size(); i++) {
      int index = (int) young.get(i);
      if (Heap.isYoung(vm, update(index, relocate))) {
        young.set(kept++, index);
      } else {
        listedYoung[index] = false;
      }
    }
    young.truncate(kept);
  }

  void updateStrong(LongUnaryOperator relocate) {
    for (int index = 0; index < count; index++) {
      if (states[index] == STRONG) {
        update(index, relocate);
      }
    }
  }

  void updateWeak(LongUnaryOperator survivor) {
    for (int index = 0; index < count; index++) {
      if (states[index] == WEAK
          && get(slotAt(index)) != Word.NONE
          && update(index, survivor) == Word.NONE) {
        states[index] = DYING;
        dying.add(index);
      }
    }
  }

  /** Runs the callbacks of the dead slots, which may use the heap, and then frees those slots. */
  void buryDead() {
    for (int i = 0; i < dying.size(); i++) {
      int index = (int) dying.get(i);
      Runnable onDeath = deathCallbacks[index];
      deathCallbacks[index] = null;
      if (onDeath != null) {
        onDeath.run();
      }
    }
    while (!dying.isEmpty()) {
      recycle((int) dying.removeLast());
    }
  }

  private long update(int index, LongUnaryOperator operator) {
    long address = vm + slotAt(index);
    long word = operator.applyAsLong(Layout.load(address));
    Layout.store(address, word);
    return word;
  }

  private static int slotAt(int index) {
    return Vm.SLOTS + index * Vm.SLOT_SIZE;
  }

  private static int indexOf(int slot) {
    return (slot - Vm.SLOTS) / Vm.SLOT_SIZE;
  }
}
