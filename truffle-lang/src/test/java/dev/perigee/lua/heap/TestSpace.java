package dev.perigee.lua.heap;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.gc.memory.Word;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An object space with no program, whose collections verify the heap and poison what they vacate.
 * Tests name values in Java: null, a Boolean, a Long, a Double, a String or a {@link Rooted}.
 */
final class TestSpace implements AutoCloseable {
  final ObjectSpace objects = new ObjectSpace(new HeapOptions(1L << 28, 1, true), (_, _) -> {});
  final long vm = objects.heap().vm();
  private final Map<Long, Rooted> byIdentity = new HashMap<>();

  /** An object in a strong slot. */
  record Rooted(int slot) {}

  Rooted root(long word) {
    Rooted rooted = new Rooted(objects.heap().slots().strong(word));
    if (Values.isTable(word)) {
      byIdentity.putIfAbsent(Values.identity(vm, word), rooted);
    }
    return rooted;
  }

  void free(Rooted rooted) {
    byIdentity.values().remove(rooted);
    objects.heap().slots().free(rooted.slot());
  }

  long word(@Nullable Object value) {
    return switch (value) {
      case null -> Word.NIL;
      case Boolean truth -> Word.ofBoolean(truth);
      case Long integer -> Word.ofInteger(vm, integer);
      case Double real -> Word.ofFloat(real);
      case String text -> Strings.of(vm, text);
      default -> objects.heap().slots().get(((Rooted) value).slot());
    };
  }

  @Nullable Object java(long word) {
    return switch (LuaType.of(word)) {
      case NIL -> null;
      case BOOLEAN -> word == Word.TRUE;
      case NUMBER ->
          Word.isFloat(word) ? (Object) Word.asFloat(word) : (Object) Word.asInteger(word);
      case STRING -> Strings.toJava(word);
      default -> Objects.requireNonNull(byIdentity.get(Values.identity(vm, word)));
    };
  }

  void collect(boolean fully) {
    if (fully) {
      objects.heap().collectFully();
    } else {
      objects.heap().collectYoung();
    }
    objects.finishCollection();
  }

  @Override
  public void close() {
    objects.heap().close();
  }
}
