package dev.perigee.lua.heap;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A context's shapes, and the limits past which a table counts as a dictionary. A shape lives as
 * long as a table has it or something holds its {@link #record}.
 */
public final class Shapes {
  private static final int MAX_FIELDS = 128;

  /** The most names that the first shape of a table has. */
  public static final int MAX_INLINE = 64;

  private static final int SPARE_INLINE = 12;
  private static final int PLAIN_INLINE = 2;

  /** Limits on the shapes that variable keys create; they follow any that exist. */
  private static final int MAX_FIELDS_BY_VARIABLE_KEY = 32;

  private static final int MAX_FAN_OUT_BY_VARIABLE_KEY = 8;
  private static final int MAX_SHAPES_BY_VARIABLE_KEY = 2048;

  /** More watched tables of one shape would make the sites that see them all polymorphic. */
  private static final int MAX_WATCHED_PER_SHAPE = 2;

  private final Heap heap;
  private final Constants constants;

  /** By slot, less its zero bits, which would crowd the buckets. */
  private final Map<Integer, Shape> byIndex = new HashMap<>();

  private final Map<Names, Shape> literals = new HashMap<>();
  private final Shape plain;
  private int shapesByVariableKey;

  Shapes(Heap heap, Constants constants) {
    this.heap = heap;
    this.constants = constants;
    plain = create(new ShapeFamily(PLAIN_INLINE), null, Shape.NO_NAME, false).shape();
    heap.slots().strong(record(plain));
  }

  /** The root for tables that the libraries make. */
  Shape plain() {
    return plain;
  }

  Shape at(int slot) {
    return byIndex.get(slot / Vm.SLOT_SIZE);
  }

  public Shape of(long table) {
    return at((int) Fields.shape(table));
  }

  /** The heap object that keeps a shape alive. */
  public long record(Shape shape) {
    return heap.slots().get(shape.slot());
  }

  /**
   * The shape in which a constructor's tables start. Constructors with the same names share it; one
   * with none gets its own, to learn what its tables come to hold.
   */
  public Shape forConstructor(List<HeapConstant> keys) {
    List<Integer> names = new ArrayList<>();
    for (HeapConstant key : keys.subList(0, Math.min(keys.size(), MAX_INLINE))) {
      names.add(key.slot());
    }
    Shape known = literals.get(new Names(names));
    if (known != null) {
      return known;
    }
    ShapeFamily family = new ShapeFamily(Math.min(MAX_INLINE, names.size() + SPARE_INLINE));
    Life life = create(family, null, Shape.NO_NAME, false);
    for (int name : names) {
      life = create(family, life.shape(), name, false);
    }
    if (!names.isEmpty()) {
      life.literal = new Names(names);
      literals.put(life.literal, life.shape());
    }
    return life.shape();
  }

  /** The shape after a store under a constant key that a closed, shared shape lacks. */
  public Shape successor(Shape shape, int name) {
    int key = shape.fieldCount() < MAX_FIELDS ? name : Shape.NO_NAME;
    Shape known = shape.successor(key);
    return known != null ? known : link(shape, key).shape();
  }

  /** Lets a table gain a field for a name, which a variable key might not get it. */
  public void prepareField(long table, HeapConstant name) {
    Shape shape = of(table);
    if (!shape.isWatched() && !shape.isOpen() && shape.locationOf(name.slot()) == 0) {
      successor(shape, name.slot());
    }
  }

  /**
   * Stores under a name without asking the cache of {@link Fields}, if that takes a new field or a
   * watch. Opening the libraries would otherwise touch all its pages, at half a context's cost.
   */
  boolean tryDefine(long table, HeapConstant name, long value) {
    long vm = heap.vm();
    Shape shape = of(table);
    if (shape.isWatched() && !shape.isOpen() && shape.watch().intercepts(name.slot())) {
      shape.watch().store(table, name.get(vm), value);
      return true;
    }
    prepareField(table, name);
    Shape next = shape.isWatched() ? null : shape.successor(name.slot());
    int location = next == null ? 0 : next.locationOf(name.slot());
    if (location != 0) {
      Fields.makeRoom(vm, table, location);
      Fields.setShape(table, next.slot());
      Fields.store(vm, table, location, value, Regions.FIELD);
    }
    return location != 0;
  }

  Shape successorForVariableKey(Shape shape, int name) {
    Shape known = shape.successor(name);
    if (known != null) {
      return known;
    } else if (name == Shape.NO_NAME
        || shape.fieldCount() >= MAX_FIELDS_BY_VARIABLE_KEY
        || shape.successorCount() >= MAX_FAN_OUT_BY_VARIABLE_KEY
        || shapesByVariableKey >= MAX_SHAPES_BY_VARIABLE_KEY) {
      return successor(shape, Shape.NO_NAME);
    }
    Life life = link(shape, name);
    life.byVariableKey = true;
    shapesByVariableKey++;
    return life.shape();
  }

  /** Gives a table a private shape, so that its fields can be constants, unless too many have. */
  public void watch(long table) {
    Shape shared = of(table);
    if (!shared.isWatched() && shared.countWatchedTable() <= MAX_WATCHED_PER_SHAPE) {
      Shape own = create(shared.family(), shared, Shape.NO_NAME, shared.isOpen()).shape();
      own.setWatch(new Watch(heap.vm(), own, constants.of(table), shared.isOpen()));
      Fields.setShape(table, own.slot());
    }
  }

  private Life link(Shape shape, int name) {
    Life life = create(shape.family(), shape, name, name == Shape.NO_NAME);
    shape.addSuccessor(name, life.shape());
    return life;
  }

  private Life create(ShapeFamily family, @Nullable Shape parent, int name, boolean open) {
    long record = ShapeRecord.create(heap.vm(), parent == null ? Word.NIL : record(parent));
    Life life = new Life();
    life.slot = heap.slots().weak(record, life);
    Shape shape = new Shape(life.slot, family, parent, name, open);
    if (name != Shape.NO_NAME) {
      family.noteFieldCount(shape.fieldCount());
      boolean inline = family.locationOf(shape.fieldCount() - 1) > 0;
      ShapeRecord.addKey(heap.vm(), record, heap.slots().get(name), inline);
    }
    byIndex.put(life.slot / Vm.SLOT_SIZE, shape);
    return life;
  }

  /** A constructor's names. Neighbouring slots collide under a list's own hash. */
  private record Names(List<Integer> slots) {
    @Override
    public int hashCode() {
      long hash = 0;
      for (int slot : slots) {
        hash = (hash + slot) * 0x9E37_79B9_7F4A_7C15L;
      }
      return Long.hashCode(hash);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Names names && slots.equals(names.slots);
    }
  }

  /** What to undo when a shape dies. */
  private final class Life implements Runnable {
    private int slot;
    private @Nullable Names literal;
    private boolean byVariableKey;

    Shape shape() {
      return at(slot);
    }

    @Override
    public void run() {
      byIndex.remove(slot / Vm.SLOT_SIZE).leaveParent();
      literals.remove(literal);
      shapesByVariableKey -= byVariableKey ? 1 : 0;
    }
  }
}
