package dev.perigee.gc.heap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random programs change a heap and a {@link Model} alike, and the two must stay the same. */
class RandomProgramTest {
  @ParameterizedTest
  @CsvSource({"1,0", "2,0", "3,0", "4,0", "5,0", "6,0", "7,3", "8,7", "9,20", "10,50", "11,100"})
  void heapAgreesWithModel(long seed, int stressInterval) {
    try (TestHeap test = new TestHeap(new HeapOptions(1L << 30, stressInterval, true))) {
      Program program = new Program(test, new Random(seed));
      for (int i = 0; i < 4000; i++) {
        program.step();
      }
      assertTrue(test.heap.statistics().major().count() > 5);
    }
  }

  /** A value as the model and the heap have it. */
  private record Pair(Object value, long word) {}

  private static final class Program {
    private static final int LARGE_LENGTH = Allocation.MAX_YOUNG_SIZE / Long.BYTES;

    private final TestHeap test;
    private final Heap heap;
    private final Random random;
    private final Model model;
    private final Map<Integer, Model.Node> weakSlots = new HashMap<>();
    private final Set<Integer> deadSlots = new HashSet<>();
    private final List<Model.Node> weakRoots = new ArrayList<>();
    private final List<Model.Node> withStacks = new ArrayList<>();
    private int nextId;

    Program(TestHeap test, Random random) {
      this.test = test;
      this.random = random;
      heap = test.heap;
      model = new Model(test.roots.length);
    }

    void step() {
      Pair value = random.nextInt(3) == 0 ? pick() : create();
      store(value);
      if (value.value instanceof Model.Node node) {
        decorate(node, value.word);
      }
      if (random.nextInt(20) == 0 && heap.hasPendingFinalizers()) {
        Pair resurrected = new Pair(model.queue.remove(), heap.nextToFinalize());
        compare(List.of(resurrected));
        store(resurrected);
      }
      int chance = random.nextInt(300);
      if (chance == 0) {
        heap.collectFully();
        check(Collected.MAJOR);
      } else if (chance < 6) {
        heap.collectYoung();
        check(Collected.MINOR);
      } else {
        check(test.poll());
      }
    }

    private Pair create() {
      if (random.nextInt(6) == 0) {
        // Words that look like addresses in all but their tags.
        long near = test.roots[0] & 0xFFFF_FFFF_FFF8L;
        long[] words = {Word.NIL, Word.NIL, near | 4, near | 1L << 50, near | -1L << 50};
        long word = words[random.nextInt(words.length)];
        return new Pair(word, word);
      }
      Model.Node node = new Model.Node();
      node.id = ++nextId;
      node.format = random.nextInt(Header.PAIRS + 1);
      node.kind = node.format == Header.BYTES ? TestHeap.STRING : TestHeap.PLAIN;
      node.length = 2 + 2 * random.nextInt(3);
      if (node.format > Header.CELL && random.nextInt(20) == 0) {
        node.length = random.nextInt(10) == 0 ? LARGE_LENGTH : 2 * random.nextInt(400);
      }
      boolean array = node.format == Header.VALUES || node.format == Header.PAIRS;
      if (array && random.nextBoolean()) {
        node.kind = TestHeap.WEAK_VALUES + random.nextInt(3);
        node.indirect = random.nextBoolean();
      }
      long object = test.object(node.kind, node.format, node.length);
      node.size = Heap.sizeOf(object);
      if (array || node.format <= Header.CELL) {
        node.values = new Object[node.length];
        Arrays.fill(node.values, Word.NIL);
      } else {
        Memory.fill(object + Header.BODY, node.size - Header.BODY, (byte) node.id);
      }
      Memory.storeInt(object, idOffset(node), node.id, Region.RAW);
      if (node.indirect) {
        object = test.weakTable(node.kind, object);
        node.size += Heap.sizeOf(object);
      } else if (node.kind >= TestHeap.WEAK_VALUES) {
        heap.registerWeak(object);
      }
      Pair created = new Pair(node, object);
      for (int i = 0; i < Math.min(node.values.length, 6); i++) {
        if (random.nextBoolean()) {
          set(created, pick());
        }
      }
      return created;
    }

    private void decorate(Model.Node node, long object) {
      switch (random.nextInt(30)) {
        case 0, 1 -> {
          heap.registerFinalizer(object);
          if (!model.registered.contains(node) && !model.queue.contains(node)) {
            model.registered.add(node);
          }
        }
        case 2 -> {
          weakRoots.add(node);
          test.weakRoots.add(object);
        }
        case 3, 4 -> {
          if (node.stack == null) {
            node.stack = test.attachStack(object);
            withStacks.add(node);
          }
          Pair held = pick();
          node.onStack = held.value;
          node.stack.word = held.word;
        }
        case 5, 6 -> {
          Pair descriptor = pick();
          if (node.format != Header.CELL && descriptor.value instanceof Model.Node target) {
            int[] slot = new int[1];
            slot[0] = heap.slots().weak(descriptor.word, () -> deadSlots.add(slot[0]));
            weakSlots.put(slot[0], target);
            TestHeap.describe(object, slot[0]);
            node.descriptor = target;
          }
        }
        case 7 -> {
          model.strongSlots.put(heap.slots().strong(object), node);
          if (model.strongSlots.size() > 4) {
            int oldest = model.strongSlots.keySet().iterator().next();
            model.strongSlots.remove(oldest);
            heap.slots().free(oldest);
          }
        }
        default -> {}
      }
    }

    private Pair pick() {
      int root = random.nextInt(test.roots.length);
      Pair at = new Pair(model.roots[root], test.roots[root]);
      while (at.value instanceof Model.Node node
          && node.values.length > 0
          && random.nextInt(5) != 0) {
        Pair next = get(at, random.nextInt(node.values.length));
        if (!(next.value instanceof Model.Node)) {
          break;
        }
        at = next;
      }
      return at;
    }

    private void store(Pair value) {
      Pair target = pick();
      if (target.value instanceof Model.Node node && node.values.length > 0) {
        set(target, value);
      } else if (value.value instanceof Model.Node node && node.values.length > 0) {
        int root = random.nextInt(test.roots.length);
        set(value, new Pair(model.roots[root], test.roots[root]));
        model.roots[root] = node;
        test.roots[root] = value.word;
      }
    }

    private void set(Pair target, Pair value) {
      Model.Node node = (Model.Node) target.value;
      int index = random.nextInt(node.values.length);
      node.values[index] = value.value;
      test.set(holderOf(target), index, value.word);
    }

    private static Pair get(Pair source, int index) {
      return new Pair(
          ((Model.Node) source.value).values[index], TestHeap.get(holderOf(source), index));
    }

    private static long holderOf(Pair pair) {
      return ((Model.Node) pair.value).indirect ? TestHeap.get(pair.word, 0) : pair.word;
    }

    private static int idOffset(Model.Node node) {
      return node.format == Header.CELL ? Header.DESCRIPTOR : Header.HASH;
    }

    private void check(Collected collected) {
      if (collected == Collected.NOTHING) {
        return;
      }
      if (collected == Collected.MAJOR) {
        model.collect();
        checkDeaths();
      }
      assertEquals(Set.of(), deadSlots);
      List<Pair> roots = new ArrayList<>();
      for (int i = 0; i < test.roots.length; i++) {
        roots.add(new Pair(model.roots[i], test.roots[i]));
      }
      model.strongSlots.forEach(
          (slot, value) -> roots.add(new Pair(value, heap.slots().get(slot))));
      weakSlots.forEach((slot, value) -> roots.add(new Pair(value, heap.slots().get(slot))));
      for (int i = 0; i < weakRoots.size(); i++) {
        if (test.weakRoots.get(i) != Word.NONE) {
          roots.add(new Pair(weakRoots.get(i), test.weakRoots.get(i)));
        }
      }
      compare(roots);
    }

    private void checkDeaths() {
      assertEquals(model.live.stream().mapToLong(node -> node.size).sum(), heap.usedBytes());
      assertEquals(!model.queue.isEmpty(), heap.hasPendingFinalizers());
      weakSlots.forEach((slot, node) -> assertEquals(model.isDead(node), deadSlots.remove(slot)));
      weakSlots.values().removeIf(model::isDead);
      for (int i = 0; i < weakRoots.size(); i++) {
        assertEquals(model.isDead(weakRoots.get(i)), test.weakRoots.get(i) == Word.NONE);
      }
      for (Model.Node node : withStacks) {
        assertEquals(model.isDead(node) ? 1 : 0, node.stack.releases);
      }
    }

    private void compare(List<Pair> roots) {
      Map<Model.Node, Long> addresses = new HashMap<>();
      Deque<Pair> work = new ArrayDeque<>(roots);
      while (!work.isEmpty()) {
        Pair pair = work.pop();
        if (!(pair.value instanceof Model.Node node)) {
          assertEquals(pair.value, pair.word);
        } else if (addresses.putIfAbsent(node, pair.word) == null) {
          compareContents(node, pair, work);
        } else {
          assertEquals(addresses.get(node), pair.word);
        }
      }
    }

    private void compareContents(Model.Node node, Pair pair, Deque<Pair> work) {
      long holder = holderOf(pair);
      assertEquals(node.kind, Header.kind(pair.word));
      assertEquals(node.id, Memory.loadInt(holder, idOffset(node), Region.RAW));
      for (int i = 0; i < node.values.length; i++) {
        work.push(get(pair, i));
      }
      for (long i = Header.BODY; node.values.length == 0 && i < Heap.sizeOf(holder); i += 7) {
        assertEquals(node.id & 0xFF, Memory.loadByte(holder, i, Region.RAW));
      }
      if (node.stack != null) {
        assertEquals(0, node.stack.releases);
        work.push(new Pair(node.onStack, node.stack.word));
      }
    }
  }
}
