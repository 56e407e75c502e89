package dev.perigee.lua.heap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables against Java maps, under random use and collections that move everything. */
class TablePropertyTest {
  private static final int SEEDS = Integer.getInteger("perigee.programs", 12);
  private static final int STEPS = 1200;
  private static final long[] FAR_INTEGERS = {
    -1, 1L << 31, 1L << 32, (1L << 49) - 1, 1L << 49, 1L << 60, Long.MAX_VALUE, Long.MIN_VALUE
  };

  /** How a program uses its tables. */
  enum Use {
    STACK,
    QUEUE,
    FROM_ZERO,
    BACKWARDS,
    SPARSE,
    RECORDS,
    WATCHED,
    DICTIONARY,
    ANYTHING
  }

  @ParameterizedTest
  @EnumSource
  void aTableIsAMap(Use use) {
    Set<String> met = new HashSet<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      try (TestSpace space = new TestSpace()) {
        new Program(space, use, seed, met).run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e, e);
      }
    }

    List<String> expected =
        switch (use) {
          case STACK -> List.of("kind 1", "kind 2", "kind 3");
          case FROM_ZERO -> List.of("kind 6", "kind 7");
          case QUEUE, BACKWARDS, SPARSE -> List.of("hash part", "array part");
          case RECORDS -> List.of("overflow");
          case WATCHED -> List.of("watched", "broken belief");
          case DICTIONARY, ANYTHING -> List.of("open", "hash part");
        };
    assertTrue(met.containsAll(expected), met::toString);
  }

  @Test
  void assigningToTheKeyJustPastTheArrayDoesNotUpsetATraversal() {
    try (TestSpace space = new TestSpace()) {
      ModelledTable table = new ModelledTable(space, Tables.create(space.vm));
      for (long key : new long[] {5, 6, 1, 2, 3, 4}) {
        table.set(key, key);
      }
      table.set(2.5, 0L);
      table.set(true, 0L);

      table.traverse(key -> table.set(key, 7L));

      assertEquals(4, ArrayPart.capacity(table.table()));
    }
  }

  @Test
  void aTraversalGoesOnFromARemovedWideIntegerAfterACollection() {
    try (TestSpace space = new TestSpace()) {
      ModelledTable table = new ModelledTable(space, Tables.create(space.vm));
      table.set(Long.MAX_VALUE, 1L);
      table.set(Long.MIN_VALUE, 2L);

      table.traverse(
          key -> {
            table.set(key, null);
            space.collect(true);
          });

      assertEquals(List.of(), table.keys());
    }
  }

  @Test
  void aQueueThatStaysShortStaysSmall() {
    try (TestSpace space = new TestSpace()) {
      ModelledTable queue = new ModelledTable(space, Tables.create(space.vm));
      space.collect(true);
      long before = space.objects.heap().usedBytes();
      for (long tail = 1; tail < 50_000; tail++) {
        queue.set(tail, tail);
        queue.set(tail - 10, null);
      }
      space.collect(true);

      queue.checkAll();
      assertTrue(space.objects.heap().usedBytes() - before < 4096);
    }
  }

  private static final class Program {
    private final TestSpace space;
    private final Use use;
    private final Random random;
    private final Set<String> met;
    private final int valueStyle;
    private final List<Object> objects = new ArrayList<>();
    private final List<ModelledTable> tables = new ArrayList<>();
    private long head = 1;
    private long tail = 1;

    Program(TestSpace space, Use use, int seed, Set<String> met) {
      this.space = space;
      this.use = use;
      this.met = met;
      random = new Random(seed * 31L + use.ordinal());
      valueStyle = seed % 4;
      for (int i = 0; i < 20; i++) {
        objects.add(space.root(Tables.create(space.vm)));
      }
    }

    void run() {
      tables.add(newTable());
      for (int step = 0; step < STEPS; step++) {
        if (use.compareTo(Use.RECORDS) >= 0 && random.nextInt(100) == 0) {
          tables.add(newTable());
        }
        ModelledTable table = tables.get(random.nextInt(tables.size()));
        step(table, step);
        note(table);
        if (random.nextInt(150) == 0) {
          space.collect(random.nextBoolean());
          table.checkAll();
        } else if (random.nextInt(400) == 0) {
          table.traverse(key -> disturb(table, key));
        }
      }
      tables.forEach(ModelledTable::checkAll);
    }

    private ModelledTable newTable() {
      List<HeapConstant> names = new ArrayList<>();
      for (int i = random.nextInt(3) * 2; i > 0; i--) {
        names.add(space.objects.constants().of(space.word("name" + i)));
      }
      Shape shape = space.objects.shapes().forConstructor(names);
      if (random.nextBoolean()) {
        shape.family().settle();
      }
      ModelledTable table =
          new ModelledTable(
              space, Tables.allocate(space.vm, shape.slot(), shape.family().inlineCount()));
      if (use == Use.STACK || use == Use.ANYTHING) {
        table.append(0, Stream.generate(this::value).limit(random.nextInt(20)).toList());
      }
      return table;
    }

    private void step(ModelledTable table, int step) {
      boolean removes = random.nextInt(5) < (step / 300 % 2 == 0 ? 1 : 3);
      Object value = removes ? null : value();
      switch (use) {
        case STACK -> table.set(table.border() + (removes ? 0 : 1), value);
        case QUEUE -> {
          table.set(tail++, value());
          if (step > 20) {
            table.set(head++, null);
          }
        }
        case FROM_ZERO ->
            table.set(random.nextLong(table.border() + 2), step < 200 ? value() : value);
        case BACKWARDS -> table.set((long) STEPS - step, value());
        case SPARSE -> table.set(integer(), value);
        case RECORDS -> table.set(name(table, 40), value);
        case WATCHED -> {
          if (random.nextInt(40) == 0) {
            space.objects.shapes().watch(table.table());
          }
          String believed = "name" + random.nextInt(20);
          space.root(space.word(believed));
          table.believe(believed);
          table.set(name(table, 60), value);
        }
        case DICTIONARY -> table.set(name(table, 400), value);
        case ANYTHING -> {
          table.set(anyKey(table), value);
          table.check(anyKey(table));
          table.border();
        }
      }
    }

    private void disturb(ModelledTable table, Object key) {
      if (random.nextInt(3) == 0) {
        table.set(key, random.nextBoolean() ? null : value());
      }
      if (random.nextInt(40) == 0) {
        space.collect(random.nextBoolean());
      }
    }

    private void note(ModelledTable modelled) {
      long table = modelled.table();
      Shape shape = space.objects.shapes().of(table);
      met.add("kind " + ArrayPart.kind(table));
      met.add(ArrayPart.length(table) > 0 ? "array part" : "no array part");
      met.add(HashPart.of(table) != Word.NIL ? "hash part" : "no hash part");
      met.add(shape.fieldCount() > shape.family().inlineCount() ? "overflow" : "inline");
      met.add(shape.isOpen() ? "open" : "closed");
      met.add(shape.isWatched() ? "watched" : "shared");
      met.add(modelled.brokenBeliefs() > 0 ? "broken belief" : "no broken belief");
    }

    private long integer() {
      return random.nextInt(12) == 0
          ? FAR_INTEGERS[random.nextInt(FAR_INTEGERS.length)]
          : random.nextLong(2L << random.nextInt(12));
    }

    /** A string that may be a literal of the program, or become one later, or never. */
    private String name(ModelledTable table, int choices) {
      String name = "name" + random.nextInt(choices);
      int role = random.nextInt(4);
      if (role < 2) {
        HeapConstant literal = space.objects.constants().of(space.word(name));
        if (role == 0) {
          space.objects.shapes().prepareField(table.table(), literal);
        }
      }
      return name;
    }

    private Object anyKey(ModelledTable table) {
      List<Object> present = table.keys();
      return switch (random.nextInt(9)) {
        case 0, 1 -> integer();
        case 2 -> random.nextInt(10) == 0 ? -0.0 : integer() / 2.0;
        case 3 -> random.nextBoolean();
        case 4 -> name(table, 50);
        case 5 -> "long".repeat(11) + random.nextInt(20);
        case 6 -> objects.get(random.nextInt(objects.size()));
        default -> present.isEmpty() ? 1L : present.get(random.nextInt(present.size()));
      };
    }

    /** Integers, floats, integers with rare exceptions, or a mixture. */
    private Object value() {
      int type =
          valueStyle == 3 || valueStyle == 2 && random.nextInt(300) == 0
              ? random.nextInt(5)
              : valueStyle % 2;
      return switch (type) {
        case 0 -> integer();
        case 1 -> random.nextInt(20) == 0 ? Double.NaN : random.nextInt(9) / -2.0;
        case 2 -> "value" + random.nextInt(1000);
        case 3 -> random.nextBoolean();
        default -> objects.get(random.nextInt(objects.size()));
      };
    }
  }
}
