package dev.perigee.lua.heap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.lua.bytecode.Constant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interning against a Java map, while strings are made, promoted, moved and dropped. */
class StringTablePropertyTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void equalShortStringsAreOneObject(int seed) {
    Random random = new Random(seed);
    Map<String, TestSpace.Rooted> live = new HashMap<>();
    try (TestSpace space = new TestSpace()) {
      for (int step = 0; step < 20_000; step++) {
        String text = text(random.nextInt(6000));
        long string = make(space, text, random);
        assertEquals(text, Strings.toJava(string));
        TestSpace.Rooted known = live.get(text);
        if (known == null) {
          live.put(text, space.root(string));
        } else if (text.length() <= Constant.MAX_SHORT_STRING) {
          assertEquals(space.word(known), string, text);
        } else {
          assertTrue(Values.rawEquals(space.word(known), string));
          assertEquals(Strings.hash(space.vm, space.word(known)), Strings.hash(space.vm, string));
        }
        if (random.nextInt(step / 5000 % 2 == 0 ? 8 : 1) == 0) {
          space.free(live.remove(text));
        }
        if (random.nextInt(seed * 400) == 0) {
          space.collect(random.nextInt(3) == 0);
        }
      }
      assertTrue(live.size() > 512, "more than the first table holds");
    }
  }

  /** Lengths lie on both sides of the limit, and some strings differ only in trailing zeros. */
  private static String text(int number) {
    Random random = new Random(number / 3);
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(44); i > 0; i--) {
      text.append((char) random.nextInt(256));
    }
    return text.repeat('\0', number % 3).toString();
  }

  private static long make(TestSpace space, String text, Random random) {
    int cut = random.nextInt(text.length() + 1);
    return switch (random.nextInt(3)) {
      case 0 -> space.word(text);
      case 1 -> Strings.substring(space.vm, space.word("<" + text + ">"), 1, text.length() + 1);
      default -> {
        ValueLists.set(
            space.vm, space.word(text.substring(0, cut)), space.word(text.substring(cut)));
        yield Concatenation.ofList(space.vm);
      }
    };
  }

  @Test
  void deadStringsGiveBackTheirRoomInTheTables() {
    try (TestSpace space = new TestSpace()) {
      space.collect(true);
      long before = space.objects.heap().usedBytes();
      List<TestSpace.Rooted> strings =
          IntStream.range(0, 20_000).mapToObj(i -> space.root(space.word("text" + i))).toList();
      space.collect(true);
      assertTrue(space.objects.heap().usedBytes() > before + 20_000 * 40);

      strings.forEach(space::free);
      space.collect(true);

      assertEquals(before, space.objects.heap().usedBytes(), 32 << 10);
    }
  }
}
