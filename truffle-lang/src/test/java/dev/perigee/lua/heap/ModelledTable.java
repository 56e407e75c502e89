package dev.perigee.lua.heap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.guest.Transfer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table beside the Java map that it must equal. */
final class ModelledTable {
  private final TestSpace space;
  private final long vm;
  private final TestSpace.Rooted root;
  private final Map<Object, Object> model = new LinkedHashMap<>();
  private final List<Belief> beliefs = new ArrayList<>();

  /** What compiled code would take a watched field to be. */
  private record Belief(String name, @Nullable Object value, Speculation unchanged) {}

  ModelledTable(TestSpace space, long table) {
    this.space = space;
    vm = space.vm;
    root = space.root(table);
  }

  long table() {
    return space.word(root);
  }

  List<Object> keys() {
    return List.copyOf(model.keySet());
  }

  void set(Object key, @Nullable Object value) {
    Tables.set(vm, table(), space.word(key), space.word(value));
    model.compute(normal(key), (_, _) -> value);
    check(key);
    for (Belief belief : beliefs) {
      if (belief.unchanged().holds()) {
        assertEquals(belief.value(), model.get(belief.name()), belief.name());
      }
    }
  }

  /** As a constructor stores its list items. */
  void append(long before, List<@Nullable Object> values) {
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      Transfer.set(vm, i, space.word(value));
      model.compute(before + i + 1, (_, _) -> value);
    }
    Transfer.setCount(vm, values.size());
    Lists.append(vm, table(), before, before + values.size());
  }

  /** Speculates on a field of a watched table, as a read of it does. The name must stay alive. */
  void believe(String name) {
    Shape shape = space.objects.shapes().of(table());
    int slot = space.objects.constants().of(space.word(name)).slot();
    if (shape.isWatched() && (shape.locationOf(slot) != 0 || !shape.isOpen())) {
      Speculation unchanged = shape.watch().unchanged(slot);
      if (unchanged != null) {
        beliefs.add(new Belief(name, model.get(name), unchanged));
      }
    }
  }

  long brokenBeliefs() {
    return beliefs.stream().filter(belief -> !belief.unchanged().holds()).count();
  }

  private static Object normal(Object key) {
    return key instanceof Double real && real == Math.rint(real) && Math.abs(real) < 0x1p63
        ? (Object) real.longValue()
        : key;
  }

  void check(Object key) {
    Object found = space.java(Tables.get(vm, table(), space.word(key)));
    assertEquals(model.get(normal(key)), found, () -> "at " + key);
  }

  long border() {
    long border = Tables.length(vm, table());
    assertTrue(border == 0 || model.containsKey(border), "nothing at the border");
    assertTrue(border == Long.MAX_VALUE || !model.containsKey(border + 1), "more past the border");
    return border;
  }

  /** Goes from key to key as {@code next} does; the visitor may collect and assign to its key. */
  void traverse(Consumer<Object> visitor) {
    Set<Object> unseen = new HashSet<>(model.keySet());
    long position = Traversal.advance(vm, table(), Traversal.START);
    while (position != Traversal.END) {
      long word = Traversal.keyAt(vm, table(), position);
      Object key = Objects.requireNonNull(space.java(word));
      assertTrue(unseen.remove(key), () -> "an extra key " + key);
      assertEquals(model.get(key), space.java(Traversal.valueAt(vm, table(), position)));
      // A loop variable keeps a string alive, but compiled code may unbox a number.
      TestSpace.Rooted held = space.root(key instanceof String ? word : Word.NIL);
      visitor.accept(key);
      position = Traversal.positionOf(vm, table(), space.word(key));
      space.free(held);
      assertNotEquals(Traversal.END, position, () -> "cannot go on from " + key);
      position = Traversal.advance(vm, table(), position);
    }
    assertEquals(Set.of(), unseen);
  }

  void checkAll() {
    model.keySet().forEach(this::check);
    traverse(_ -> {});
    border();
  }
}
