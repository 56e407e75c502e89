package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object graph in Java, with the simplest possible account of what a major collection does. */
final class Model {
  /** Its values are nodes, or words as {@code Long}s. */
  static final class Node {
    int id;
    int kind;
    int format;
    int length;
    long size;

    /** Whether it is a record in the heap, with its values in an array that it owns. */
    boolean indirect;

    Object[] values = {};
    Object descriptor = Word.NIL;
    Object onStack = Word.NIL;
    TestHeap.@Nullable Stack stack;

    boolean hasWeakKeys() {
      return kind == TestHeap.WEAK_KEYS || kind == TestHeap.WEAK_BOTH;
    }

    boolean hasWeakValues() {
      return kind == TestHeap.WEAK_VALUES || kind == TestHeap.WEAK_BOTH;
    }

    boolean isKey(int index) {
      return format == Header.PAIRS && index % 2 == 0;
    }
  }

  final Object[] roots;
  final Map<Integer, Object> strongSlots = new LinkedHashMap<>();
  final List<Node> registered = new ArrayList<>();
  final Deque<Node> queue = new ArrayDeque<>();
  final Set<Node> live = new HashSet<>();
  private final Set<Waiting> waiting = new HashSet<>();

  /** Where both are weak, a string key lives if its value does, even by being resurrected. */
  private record Waiting(Object key, Object value) {}

  Model(int rootCount) {
    roots = new Object[rootCount];
    Arrays.fill(roots, Word.NIL);
  }

  void collect() {
    live.clear();
    waiting.clear();
    Arrays.stream(roots).forEach(this::mark);
    strongSlots.values().forEach(this::mark);
    queue.forEach(this::mark);
    propagate();
    clearValues();
    registered.reversed().stream().filter(this::isDead).forEach(queue::add);
    registered.removeIf(this::isDead);
    queue.forEach(this::mark);
    propagate();
    clearValues();
    for (Node node : live) {
      for (int i = 0; i < node.values.length; i++) {
        if (node.isKey(i) && isDead(node.values[i])) {
          node.values[i] = Heap.DEAD_KEY;
          node.values[i + 1] = Word.NIL;
        }
      }
    }
  }

  private void propagate() {
    for (int before = -1; before != live.size(); ) {
      before = live.size();
      List.copyOf(live).forEach(this::markFrom);
      waiting.stream().filter(entry -> !isDead(entry.value())).forEach(entry -> mark(entry.key()));
    }
  }

  private void markFrom(Node node) {
    mark(node.descriptor);
    mark(node.onStack);
    Object[] values = node.values;
    for (int i = 0; i < values.length; i++) {
      boolean strong;
      if (node.isKey(i)) {
        Object value = values[i + 1];
        strong = !value.equals(Word.NIL) && (!node.hasWeakKeys() || isString(values[i]));
        if (strong && node.kind == TestHeap.WEAK_BOTH && isDead(value) && !isString(value)) {
          waiting.add(new Waiting(values[i], value));
          strong = false;
        }
      } else if (node.hasWeakValues()) {
        strong = isString(values[i]);
      } else {
        strong = node.format != Header.PAIRS || !isDead(values[i - 1]);
      }
      if (strong) {
        mark(values[i]);
      }
    }
  }

  private void clearValues() {
    for (Node node : live) {
      for (int i = 0; i < node.values.length; i++) {
        if (node.hasWeakValues() && !node.isKey(i) && isDead(node.values[i])) {
          node.values[i] = Word.NIL;
        }
      }
    }
  }

  private void mark(Object value) {
    if (value instanceof Node node) {
      live.add(node);
    }
  }

  private static boolean isString(Object value) {
    return value instanceof Node node && node.kind == TestHeap.STRING;
  }

  boolean isDead(Object value) {
    return value instanceof Node node && !live.contains(node);
  }
}
