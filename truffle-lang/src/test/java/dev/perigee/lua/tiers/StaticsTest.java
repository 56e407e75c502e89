package dev.perigee.lua.tiers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.bytecode.Constant;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Fields;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.ScriptFunction;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Constant constructors, with templates against without. */
class StaticsTest {
  private static final String COPY = "Templates.copy";

  /**
   * Spells a table in the order of {@code next}, with each border, and spoils it for a next use.
   */
  private static final String SHOW =
      """
      function show(value, out)
        if type(value) ~= "table" then
          out[#out + 1] = math.type(value) == "float" and ("%a"):format(value) or tostring(value)
          return out
        end
        assert(getmetatable(value) == nil and not value.seen)
        local entries = {}
        for key, item in pairs(value) do
          assert(value[key] == item or item ~= item)
          entries[#entries + 1] = table.concat(show(item, show(key, {})), "=")
          value[key] = "spoilt"
        end
        table.sort(entries)
        out[#out + 1] = "{" .. table.concat(entries, " ") .. "}#" .. #value
        value.seen, value[#value + 1], value[0.5] = true, {}, {}
        return out
      end
      """;

  private static final List<String> LITERALS =
      List.of(
          "1",
          "-7",
          "0",
          "2.5",
          "-0.0",
          "1e300",
          "true",
          "false",
          "nil",
          "'a'",
          "'bb'",
          "''",
          "0x7fffffffffffffff",
          "1 << 60",
          "'" + "long".repeat(20) + "'");

  private static final List<String> KEYS =
      List.of(
          "0",
          "1",
          "2",
          "3.0",
          "60",
          "-1",
          "2.5",
          "true",
          "1 << 60",
          "'x'",
          "'" + "key".repeat(20) + "'");

  private static String list(int count, IntFunction<String> item) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(item)
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private static String numbers(int count) {
    return list(count, Integer::toString);
  }

  private static String constructor(Random random, int depth) {
    int count = random.nextInt(depth == 0 ? 1 + random.nextInt(200) : 8);
    int style = random.nextInt(6);
    return list(
        count,
        i -> {
          String value =
              depth < 3 && random.nextInt(6) == 0
                  ? constructor(random, depth + 1)
                  : random.nextInt(300) == 0 ? "variable" : pick(random, LITERALS);
          return switch (style < 5 ? style : 2 + random.nextInt(3)) {
            case 0 -> Integer.toString(i);
            case 1 -> i + ".5";
            case 2 -> value;
            case 3 -> "f" + (random.nextInt(8) == 0 ? 1 : i) + " = " + value;
            default -> "[" + pick(random, KEYS) + "] = " + value;
          };
        });
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Test
  void everyEvaluationGivesANewTableEqualToWhatTheInstructionsMake() {
    int templates = 0;
    try (Lua plain = new Lua(JitOptions.Mode.OFF, true, 0, JitOptions.STATICS);
        Lua lua = new Lua(JitOptions.Mode.EAGER, true, 500)) {
      plain.run(SHOW);
      lua.run(SHOW);
      for (int seed = 0; seed < 60; seed++) {
        String source =
            "local variable = 5 function make() return "
                + constructor(new Random(seed), 0)
                + " end";
        plain.run(source);
        lua.run(source);
        String expected = plain.run("return show(make(), {})[1]");
        for (int evaluation = 0; evaluation < 7; evaluation++) {
          assertEquals(expected, lua.run("return show(make(), {})[1]"), source);
        }
        templates += lua.dump("make").contains(COPY) ? 1 : 0;
      }
    }
    assertTrue(templates > 15, "only " + templates);
  }

  @Test
  void copiesKeepShapesAndArrayKinds() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          "function make() return {integers = %s, floats = %s, point = {x = 1, y = 2}} end"
              .formatted(numbers(120), list(3, i -> i + ".5")));
      lua.run("for _ = 1, 6 do made = make() end local one = 1 point = {x = one, y = one}");
      long vm = lua.context.vm();
      long made = lua.global("made");

      assertTrue(lua.dump("make").contains(COPY));
      assertEquals(ArrayPart.INTEGERS, ArrayPart.kind(Tables.get(vm, made, "integers")));
      assertEquals(120, ArrayPart.capacity(Tables.get(vm, made, "integers")));
      assertEquals(ArrayPart.FLOATS, ArrayPart.kind(Tables.get(vm, made, "floats")));
      assertEquals(Fields.shape(lua.global("point")), Fields.shape(Tables.get(vm, made, "point")));
    }
  }

  @Test
  void aCopyInACompiledLoopIsNewAtEachTurn() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          function distinct()
            local count, last = 0, nil
            for _ = 1, 50 do
              local t = %s
              if t ~= last then count = count + 1 end
              last = t
            end
            return count
          end
          """
              .formatted(numbers(30)));

      lua.warmUp("distinct");

      assertEquals("50", lua.run("return distinct()"));
      assertTrue(lua.dump("distinct").contains(COPY));
    }
  }

  /** Such an array is old from the start, and the young tables in it must be remembered. */
  @Test
  void aLargeCopyPassesTheWriteBarrier() {
    try (Lua lua = new Lua(JitOptions.Mode.EAGER, true, 1 << 20)) {
      lua.run("function make() return " + list(20_000, i -> "{'s" + i + "'}") + " end");
      lua.run("function flat() return " + list(20_000, i -> "'t" + i + "'") + " end");
      for (int i = 0; i < 5; i++) {
        lua.run("a, b = make(), flat()");
        lua.context.safepoints().collect(false);
        assertEquals("s20000,t20000", lua.run("return a[20000][1], b[20000]"));
      }
    }
  }

  @Test
  void aSmallConstructorIsLeftToEscapeAnalysis() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          function area() local box = {size = {3, 4}, depth = 2} return box.size[1] * box.depth end
          for _ = 1, 5 do area() end
          """);

      String dump = lua.dump("area");
      assertFalse(dump.contains(COPY) || dump.contains("= allocate"), dump);
    }
  }

  @Test
  void aTemplateTakesLessCodeAndCanBeSwitchedOff() {
    String source =
        "function make() return %s end for _ = 1, 6 do make() end"
            .formatted(list(40, i -> "{id = " + i + ", tags = {'a', 'b'}}"));
    try (Lua lua = Lua.eager();
        Lua plain = Lua.eager(JitOptions.STATICS)) {
      lua.run(source);
      plain.run(source);

      assertFalse(plain.dump("make").contains(COPY));
      assertTrue(lua.statistics().codeBytes() * 10 < plain.statistics().codeBytes());
    }
  }

  @Test
  void aConstructorThatRunsOnceKeepsNoCopyAndGetsNoNodes() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          "function make() return " + list(5000, i -> "{" + i + ", 'item " + i + "'}") + " end");
      long before = liveBytes(lua);
      lua.run("data = make()");
      long size = liveBytes(lua) - before;
      lua.run("data = nil");

      assertTrue(liveBytes(lua) - before < size / 10);
      assertEquals(3, lua.interpreted("make"));
      assertSame(lua.function("make").instruction(2), lua.function("make").instruction(5000));
    }
  }

  /** The string tables shrink by halves, so it takes a few collections to see what is live. */
  private static long liveBytes(Lua lua) {
    lua.run("for _ = 1, 8 do collectgarbage() end");
    return lua.context.heap().usedBytes();
  }

  @Test
  void hooksSeeTheSameLinesAndCounts() {
    String source =
        """
        local function make() return %s end
        local log = {}
        for round = 1, 6 do
          if round %% 3 == 0 then
            debug.sethook(function(_, line) log[#log + 1] = line or "count" end, "l", 7)
          end
          local made = make()
          debug.sethook()
          log[#log + 1] = #made .. made[60].name
        end
        return table.concat(log, " ")
        """
            .formatted(list(60, i -> "\n{name =\n'n" + i + "'}"));
    try (Lua lua = Lua.eager();
        Lua plain = Lua.eager(JitOptions.STATICS)) {
      String expected = plain.run(source);

      assertTrue(expected.contains(" 121 "), expected);
      assertEquals(expected, lua.run(source));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"[nil] = 1", "[0/0] = 1", "x = nil + 1", "{[nil] = 1}"})
  void errorsKeepTheirPosition(String faulty) {
    String source =
        "return select(2, pcall(function() return {a = %s,\n%s,\nb = 1} end))"
            .formatted(numbers(30), faulty);
    try (Lua lua = Lua.eager()) {
      assertTrue(lua.run(source).startsWith("test:2: "), lua.run(source));
    }
  }

  @Test
  void codeThatOnlyLooksLikePartOfAConstructorKeepsItsMeaning() {
    try (Lua lua = Lua.eager()) {
      String result =
          lua.run(
              """
              local function f(given)
                (given or %1$s).x = 1
                local t, u = %1$s, 5
                t.y = u
                return u + t.y
              end
              local given = {}
              return f() + f() + f() + f(given), given.x
              """
                  .formatted(numbers(30)));

      assertEquals("40,1", result);
    }
  }

  @Test
  void longStringsAndWideIntegersAreOneObjectInAContext() {
    String text = "'" + "x".repeat(100) + "'";
    try (Lua lua = new Lua(JitOptions.Mode.OFF, true, 0)) {
      lua.run("a, m = " + text + ", 0x7000000000000001");
      lua.run("collectgarbage() b, n = " + text + ", 0x7000000000000001");
      lua.run("c = (" + list(30, _ -> text) + ")[30]");

      assertEquals(lua.global("a"), lua.global("b"));
      assertEquals(lua.global("a"), lua.global("c"));
      assertEquals(lua.global("m"), lua.global("n"));
    }
  }

  /** The code cache reaches a function through its code, so a collected one has left none. */
  @Test
  void loadingInALoopLeaksNoHeapSlotsJavaObjectsOrCode() {
    List<WeakReference<Object>> loaded = new ArrayList<>();
    try (Lua lua = Lua.eager()) {
      long[] bytes = new long[4];
      int[] highestSlot = new int[bytes.length];
      for (int round = 0; round < bytes.length; round++) {
        for (int i = 0; i < 15; i++) {
          loadAndRun(lua, round * 100 + i, loaded);
          highestSlot[round] = Math.max(highestSlot[round], lua.function("make").slot());
        }
        lua.run("make = nil");
        bytes[round] = liveBytes(lua);
      }

      assertEquals(bytes[1], bytes[3], 1024);
      assertTrue(highestSlot[3] - Vm.SLOTS < (highestSlot[0] - Vm.SLOTS) * 1.25);
      for (int i = 0; i < 10 && loaded.stream().anyMatch(weak -> !weak.refersTo(null)); i++) {
        System.gc();
      }
      assertEquals(
          List.of(), loaded.stream().map(WeakReference::get).filter(Objects::nonNull).toList());
    }
  }

  private static void loadAndRun(Lua lua, int id, List<WeakReference<Object>> loaded) {
    String rows = list(20, i -> "{key%d_%d = '%s%d'}".formatted(id, i, "long".repeat(20), id));
    lua.run(
        "function make() return %s, (1 << 60) + %d, '%s%d' end for _ = 1, 6 do made = make() end"
            .formatted(rows, id, "text".repeat(20), id));
    lua.run("made = nil");
    assertTrue(lua.dump("make").contains(COPY));
    ScriptFunction function = (ScriptFunction) lua.function("make");
    loaded.add(new WeakReference<>(function));
    List<Constant> constants = function.prototype().constants();
    loaded.add(new WeakReference<>(function.literal(constants.size() - 1)));
  }
}
