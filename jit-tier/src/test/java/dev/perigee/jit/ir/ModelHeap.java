package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A context block and a young space in real memory, for {@link IrInterpreter}. It knows where each
 * object lies, so a stray access fails the test and spares the JVM. A word is taken for a reference
 * if it equals an object's address, so objects need no valid header.
 */
public final class ModelHeap implements AutoCloseable {
  private static final int SLOT_BYTES = 4096;
  private static final long CONTEXT_SIZE = Vm.SLOTS + SLOT_BYTES;
  private static final long SPACE_SIZE = 1 << 20;

  /** Spaces are used in turn, so that a stale address stays invalid for several moves. */
  private static final int SPACES = 7;

  private static final byte JUNK = 0x5a;

  private final Arena arena = Arena.ofConfined();
  private final long vm = arena.allocate(CONTEXT_SIZE + SPACES * SPACE_SIZE, 16).address();
  private final List<Integer> slots = new ArrayList<>();
  private NavigableMap<Long, Long> sizes = new TreeMap<>();
  private int space;

  /** The end of the objects that {@link #sizes} lists. */
  private long knownTop;

  public ModelHeap() {
    reset();
  }

  /** Forgets all objects, slots and context fields; much cheaper than a new heap. */
  public void reset() {
    Memory.fill(vm, Vm.JIT_FIELDS, (byte) 0);
    sizes.clear();
    slots.clear();
    enterNextSpace();
  }

  /** The address of the context block. Its poll limit is zero: every poll stops. */
  public long vm() {
    return vm;
  }

  /** An object full of junk. */
  public long allocate(long bytes) {
    adoptAllocations();
    if (bytes <= 0 || bytes % Long.BYTES != 0 || bytes > spaceStart() + SPACE_SIZE - knownTop) {
      throw new AssertionError("cannot allocate " + bytes + " bytes");
    }
    long object = Allocation.bump(vm, bytes);
    Memory.fill(object, bytes, JUNK);
    adoptAllocations();
    return object;
  }

  /** An object with a header, {@code length} as its length, and the words as its body. */
  public long object(int kind, int format, long length, long... words) {
    long object = allocate(Header.BODY + (long) words.length * Long.BYTES);
    Allocation.initHeader(object, kind, format, words.length + 2, 0);
    Memory.storeInt(object, Header.HASH, 0, Region.RAW);
    Memory.storeInt(object, Header.LENGTH, length, Region.RAW);
    for (int i = 0; i < words.length; i++) {
      Memory.storeLong(object, Header.BODY + (long) i * Long.BYTES, words[i], Region.RAW);
    }
    return object;
  }

  public long box(long integer) {
    long word = Word.ofInteger(vm, integer);
    adoptAllocations();
    return word;
  }

  /** Puts a word at an offset from the context block, where it follows its object's moves. */
  public void setSlot(int slot, long word) {
    check(vm, vm + slot, Long.BYTES);
    if (!slots.contains(slot)) {
      slots.add(slot);
    }
    Vm.set(vm, slot, word);
  }

  /** Puts a word in a new slot, and returns the slot. */
  public int root(long word) {
    int slot = Vm.SLOTS + slots.size() * Vm.SLOT_SIZE;
    setSlot(slot, word);
    return slot;
  }

  public long slot(int slot) {
    return Vm.get(vm, slot);
  }

  /** Takes whatever other code has bumped since the last call as one object. */
  void adoptAllocations() {
    long top = Vm.get(vm, Vm.ALLOCATION_TOP);
    if (top > knownTop) {
      sizes.put(knownTop, top - knownTop);
    }
    knownTop = top;
  }

  boolean isObject(long word) {
    return sizes.containsKey(word);
  }

  /** The bytes must lie in {@code origin} if that is an object, and else in any known memory. */
  void check(long origin, long address, int bytes) {
    Map.Entry<Long, Long> object = sizes.floorEntry(isObject(origin) ? origin : address);
    long start = object == null ? vm : object.getKey();
    long size = object == null ? CONTEXT_SIZE : object.getValue();
    if (address < start || address > start + size - bytes) {
      throw new AssertionError("stray access at offset " + (address - origin) + " of " + origin);
    }
  }

  /** Moves every object, each by another distance; returns the new address for each old one. */
  Map<Long, Long> moveAll() {
    adoptAllocations();
    NavigableMap<Long, Long> old = sizes;
    sizes = new TreeMap<>();
    enterNextSpace();
    Map<Long, Long> moves = new HashMap<>();
    for (Map.Entry<Long, Long> object : old.descendingMap().entrySet()) {
      long copy = allocate(object.getValue());
      Memory.copy(object.getKey(), copy, object.getValue());
      moves.put(object.getKey(), copy);
    }
    for (Map.Entry<Long, Long> object : sizes.entrySet()) {
      for (long offset = 0; offset < object.getValue(); offset += Long.BYTES) {
        forward(object.getKey() + offset, moves);
      }
    }
    for (int slot : slots) {
      forward(vm + slot, moves);
    }
    return moves;
  }

  private static void forward(long address, Map<Long, Long> moves) {
    long word = Memory.loadLong(address, 0, Region.RAW);
    Memory.storeLong(address, 0, moves.getOrDefault(word, word), Region.RAW);
  }

  private void enterNextSpace() {
    space = (space + 1) % SPACES;
    knownTop = spaceStart();
    Vm.set(vm, Vm.ALLOCATION_TOP, knownTop);
  }

  private long spaceStart() {
    return vm + CONTEXT_SIZE + space * SPACE_SIZE;
  }

  /** The words and all that they reach, in a form that does not depend on addresses. */
  public String describe(List<Long> words) {
    adoptAllocations();
    StringBuilder text = new StringBuilder();
    Map<Long, Integer> numbers = new HashMap<>();
    for (long word : words) {
      describe(word, numbers, text);
    }
    return text.toString();
  }

  /** Describes the contents of all slots: the part of the heap that a test has rooted. */
  public String describeRoots() {
    return describe(slots.stream().map(this::slot).toList());
  }

  private void describe(long word, Map<Long, Integer> numbers, StringBuilder text) {
    if (Word.isSmallInteger(word) || isObject(word) && Word.isInteger(word)) {
      text.append("int(").append(Word.asInteger(word)).append(") ");
    } else if (!isObject(word)) {
      text.append(Long.toHexString(word)).append(' ');
    } else if (numbers.putIfAbsent(word, numbers.size()) != null) {
      text.append('#').append(numbers.get(word)).append(' ');
    } else {
      text.append('#').append(numbers.get(word)).append("{ ");
      for (long offset = 0; offset < sizes.get(word); offset += Long.BYTES) {
        describe(Memory.loadLong(word, offset, Region.RAW), numbers, text);
      }
      text.append("} ");
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}
