package dev.perigee.gc.heap;

import static org.junit.jupiter.api.Assertions.assertSame;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/** A heap with a small client: an array of roots, a list of weak roots, and weakness by kind. */
final class TestHeap implements HeapClient, AutoCloseable {
  static final int PLAIN = 2;
  static final int STRING = 3;
  static final int WEAK_VALUES = 4;
  static final int WEAK_KEYS = 5;
  static final int WEAK_BOTH = 6;

  /** A peer with one reference, which is a root of minor collections. */
  final class Stack implements Peer {
    long word = Word.NIL;
    int releases;

    @Override
    public void updateReferences(LongUnaryOperator relocate) {
      word = relocate.applyAsLong(word);
    }

    @Override
    public void release() {
      releases++;
      stacks.remove(this);
    }
  }

  final Heap heap;
  final long vm;
  final long[] roots = new long[8];
  final LongList weakRoots = new LongList();
  private final Set<Stack> stacks = new HashSet<>();

  TestHeap(HeapOptions options) {
    heap = new Heap(options, this);
    vm = heap.vm();
    Arrays.fill(roots, Word.NIL);
  }

  static TestHeap verified() {
    return new TestHeap(new HeapOptions(1L << 30, 0, true));
  }

  static TestHeap bounded(long maxBytes) {
    return new TestHeap(new HeapOptions(maxBytes, 0, false));
  }

  /** An object whose values, if it has any, are nil. */
  long object(int kind, int format, int length) {
    long size =
        switch (format) {
          case Header.CELL -> Long.BYTES + (long) length * Long.BYTES;
          case Header.BYTES -> Header.sizeOfBytes(length);
          default -> Header.BODY + (long) length * Long.BYTES;
        };
    long object =
        size > Allocation.MAX_YOUNG_SIZE ? heap.allocateLarge(size) : Allocation.bump(vm, size);
    Allocation.initHeader(object, kind, format, format <= Header.CELL ? (int) size / 8 : 0, 0);
    Layout.store(object + Header.HASH, (long) length << 32);
    for (int i = 0; i < length && format != Header.BYTES && format != Header.RAW_WORDS; i++) {
      Layout.store(object + offsetOf(object, i), Word.NIL);
    }
    return object;
  }

  long record(long... values) {
    return filled(object(PLAIN, Header.RECORD, values.length), values);
  }

  long array(int format, long... values) {
    return filled(object(PLAIN, format, values.length), values);
  }

  /** A record that owns the array which it describes as weak. */
  long weakTable(int kind, long array) {
    long table = filled(object(kind, Header.RECORD, 1), array);
    heap.registerWeak(table);
    return table;
  }

  private long filled(long object, long... values) {
    for (int i = 0; i < values.length; i++) {
      set(object, i, values[i]);
    }
    return object;
  }

  Stack attachStack(long object) {
    Stack stack = new Stack();
    stacks.add(stack);
    assertSame(stack, heap.peer(heap.attach(object, stack)));
    return stack;
  }

  static void describe(long object, int slot) {
    Layout.setFlag(object, Layout.DESCRIBED);
    Memory.storeInt(object, Header.DESCRIPTOR, slot, Region.RAW);
  }

  static long get(long object, int index) {
    return Layout.load(object + offsetOf(object, index));
  }

  void set(long object, int index, long word) {
    Memory.storeValue(vm, object, offsetOf(object, index), word, Region.RAW);
  }

  private static long offsetOf(long object, int index) {
    boolean cell = Layout.format(Layout.load(object)) == Header.CELL;
    return (cell ? Long.BYTES : Header.BODY) + (long) index * Long.BYTES;
  }

  Collected poll() {
    return Vm.shouldStop(vm) ? heap.poll() : Collected.NOTHING;
  }

  /** Allocates garbage, polling as a program would. */
  void churn(long bytes) {
    for (long made = 0; made < bytes; made += 1024) {
      object(PLAIN, Header.RAW_WORDS, 126);
      poll();
    }
  }

  @Override
  public void updateRoots(LongUnaryOperator relocate, boolean full) {
    Arrays.setAll(roots, i -> relocate.applyAsLong(roots[i]));
    if (!full) {
      stacks.forEach(stack -> stack.updateReferences(relocate));
    }
  }

  @Override
  public void updateWeakRoots(LongUnaryOperator survivor, boolean full) {
    for (int i = 0; i < weakRoots.size(); i++) {
      weakRoots.set(i, survivor.applyAsLong(weakRoots.get(i)));
    }
  }

  @Override
  public void describeWeak(long object, WeakVisitor visitor) {
    long kind = Header.kind(object);
    long holder = Layout.format(Layout.load(object)) == Header.RECORD ? get(object, 0) : object;
    if (kind < WEAK_VALUES) {
      return;
    }
    long length = Header.length(holder);
    if (Layout.format(Layout.load(holder)) == Header.PAIRS) {
      visitor.weakPairs(holder, Header.BODY, length / 2, kind != WEAK_VALUES, kind != WEAK_KEYS);
    } else if (kind != WEAK_KEYS) {
      visitor.weakValues(holder, Header.BODY, length);
    }
  }

  @Override
  public boolean isValueLike(long object) {
    return Header.kind(object) == STRING;
  }

  @Override
  public void close() {
    heap.close();
  }
}
