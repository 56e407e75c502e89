package dev.perigee.lua.tiers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.eval.Bailout;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Insides;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test shows both that the result is right and that the hard situation really arose. */
class TieringTest {
  private static final String CALLS_UNCOMPILABLE =
      """
      function caller(n) return uncompilable() + n end
      local sum = 0
      for i = 1, 20 do sum = sum + caller(i) end
      return sum
      """;

  @Test
  void aRecursionThatAllocatesAsItReturnsIsCollectedOnTheWay() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          function grow(n) if n == 0 then return "" end return grow(n - 1) .. "x" end
          function shallow() return grow(5) end
          """);
      lua.warmUp("shallow");
      long interpreted = lua.interpreted("grow");
      long collections = lua.collections();

      assertEquals("20000", lua.run("return #grow(20000)"));
      assertTrue(lua.collections() - collections > 5);
      assertTrue(lua.interpreted("grow") - interpreted < 1000);
    }
  }

  @Test
  void compiledCoroutinesSwitchWithoutJava() {
    try (Lua lua = Lua.eager()) {
      String sum =
          lua.run(
              """
              local numbers = coroutine.wrap(function()
                for i = 1, 50000 do coroutine.yield(i) end
              end)
              local sum = 0
              for i in numbers do sum = sum + i end
              return sum
              """);

      assertEquals("1250025000", sum);
      assertTrue(lua.statistics().exits(Exit.CALL) + lua.statistics().exits(Exit.RETURN) < 100);
    }
  }

  @Test
  void anObjectThatALoopReplacesIsNeverBuiltAndMayChangeItsMetatable() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          local class
          local function point(x) return setmetatable({x = x}, class) end
          function useStep(step)
            class = {__add = function(a, n) return point(a.x + n * step) end}
          end
          function walk(p, n) for _ = 1, n do p = p + 1 end return p.x end
          for step = 1, 6 do useStep(step) walk(point(0), 5) end
          function far() return walk(point(0), 200000) end
          function acrossAChange() local p = point(0) useStep(10) return walk(p, 3) end
          """);
      long collections = lua.collections();

      assertEquals("1200000", lua.run("return far()"));
      assertEquals(collections, lua.collections());
      assertEquals("26", lua.run("return acrossAChange()"));
    }
  }

  @Test
  void theCollectorMovesAnArrayUnderADerivedPointer() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          function sweep()
            local a, sink, sum = numbers, sink, 0
            for i = 1, #a // 3 do
              sum = sum + a[i * 3]
              sink.last = {i, i, i, i, i, i, i, i, i, i, i, i, i, i, i, i}
            end
            return sum
          end
          sink = {last = false}
          function refill() numbers = {} for i = 1, 6000 do numbers[i] = i end end
          """);
      lua.warmUp("refill");
      lua.warmUp("sweep");
      assertTrue(lua.dump("sweep").matches("(?s).* derived \\[\\d+, \\d+.*"), lua.dump("sweep"));

      // Eden may have grown, so it takes some tries until it fills up during a sweep.
      boolean moved = false;
      for (int tries = 0; tries < 1000 && !moved; tries++) {
        lua.call(lua.global("refill"));
        lua.context.safepoints().stop();
        long array = Insides.array(lua.global("numbers"));
        long interpreted = lua.interpreted("sweep");
        long collections = lua.collections();
        long polls = lua.statistics().exits(Exit.POLL);

        assertEquals("6003000", lua.call(lua.global("sweep")));

        assertEquals(interpreted, lua.interpreted("sweep"));
        moved =
            lua.statistics().exits(Exit.POLL) > polls
                && lua.collections() > collections
                && Insides.array(lua.global("numbers")) != array;
      }
      assertTrue(moved);
    }
  }

  /** Vacated memory is poisoned, so a pointer that stayed behind would give a wrong sum. */
  @Test
  void aDerivedPointerFollowsItsArrayAtEveryTurn() {
    try (Lua lua = new Lua(JitOptions.Mode.EAGER, true, 1)) {
      lua.run(
          """
          function sweep()
            local a, sink, sum = numbers, sink, 0
            for i = 1, #a // 3 do
              sum = sum + a[i * 3]
              sink.last = {}
            end
            return sum
          end
          sink, numbers = {last = false}, {}
          for i = 1, 90 do numbers[i] = i end
          """);
      lua.warmUp("sweep");
      assertTrue(lua.dump("sweep").contains(" derived ["), lua.dump("sweep"));
      long interpreted = lua.interpreted("sweep");
      long polls = lua.statistics().exits(Exit.POLL);
      long compactions = lua.context.heap().statistics().major().count();

      assertEquals("1395", lua.call(lua.global("sweep")));

      assertEquals(interpreted, lua.interpreted("sweep"));
      assertTrue(lua.statistics().exits(Exit.POLL) - polls >= 30);
      assertTrue(lua.context.heap().statistics().major().count() - compactions >= 2);
    }
  }

  @Test
  void aGuardFailsInsideAnInlinedCall() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          function inner(log, x) log.calls = log.calls + 1 return x * 2 end
          function outer(log, x) local pair = {x = x, y = 1} return inner(log, x) + pair.y end
          log = {calls = 0}
          for i = 1, 10 do outer(log, i) end
          """);
      String dump = lua.dump("outer");
      assertTrue(dump.contains("state[\"test:1@"), dump);
      assertFalse(dump.contains("\n  call "), dump);
      assertEquals(0, deoptimizationsIn(lua, "test:1:"));
      long inner = lua.interpreted("inner");
      long outer = lua.interpreted("outer");

      // The count has gone up before the guard fails, and must not go up again.
      assertEquals("4.0,11", lua.run("return outer(log, 1.5), log.calls"));

      assertEquals(
          1, deoptimizationsIn(lua, "test:1:"), lua.statistics().deoptimizations()::toString);
      assertEquals(2, lua.interpreted("inner") - inner, "the multiplication and the return");
      assertEquals(3, lua.interpreted("outer") - outer, "what follows the call");
    }
  }

  @Test
  @Timeout(120)
  void codeOutlivesARareFailureAndIsReplacedAfterMany() {
    try (Lua lua = new Lua(JitOptions.Mode.ON, true, 0)) {
      lua.run(
          """
          function double() return x * 2 end
          function set(value) x = value end
          for i = 1, 10 do set(i) end
          """);
      runUntilCompiled(lua, "double", "20");
      int invalidations = lua.statistics().invalidations();

      assertEquals("3.0", lua.run("set(1.5) return (double())"));
      lua.run("set(4)");
      long interpreted = lua.interpreted("double");
      assertEquals("8", lua.call(lua.global("double")));
      assertEquals(interpreted, lua.interpreted("double"));
      assertEquals(invalidations, lua.statistics().invalidations());

      lua.run("set(2.5)");
      runUntilCompiled(lua, "double", "5.0");
      assertEquals(invalidations + 1, lua.statistics().invalidations());
    }
  }

  private static void runUntilCompiled(Lua lua, String global, String result) {
    long before;
    do {
      before = lua.interpreted(global);
      assertEquals(result, lua.call(lua.global(global)));
    } while (lua.interpreted(global) != before);
  }

  @Test
  void storesThatLeaveAWatchedTableAsItIsStayCompiled() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          mode = "fast"
          function reset() mode = "fast" missing = nil return mode end
          """);
      lua.warmUp("reset");
      long deoptimizations = lua.statistics().exits(Exit.DEOPTIMIZE);

      assertEquals("fast", lua.call(lua.global("reset")));

      assertEquals(deoptimizations, lua.statistics().exits(Exit.DEOPTIMIZE));
      assertEquals("fast,nil", lua.run("mode, missing = 1, 2 return reset(), tostring(missing)"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "debug.sethook(type, 'r')"})
  void noFinalizerRunsInTheMiddleOfAnAssignment(String hook) {
    HeapOptions heap = new HeapOptions(1L << 30, 1, false);
    try (Lua lua = new Lua(heap, JitOptions.Mode.EAGER, true, new JitOptions.Stress(0, 3))) {
      String counts =
          lua.run(
              hook
                  + """

                  local total, finalized, renewing = 0, 0, {}
                  function renewing.__gc()
                    total, finalized = total + 1, finalized + 1
                    if finalized < 100 then setmetatable({}, renewing) end
                  end
                  setmetatable({}, renewing)
                  for i = 1, 3000 do total = total + i % 2 + (i + 1) % 2 + i * 0 + 0 * i end
                  return total - finalized, finalized
                  """);
      assertEquals("3000,100", counts);
    }
  }

  @Test
  void aProxyWithFewKeysReadsAndWritesFieldsInPlace() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          local data = {a = 1, b = 2}
          local function get(_, key) return data[key] end
          local function set(_, key, value) data[key] = value end
          proxy = setmetatable({}, {__index = get, __newindex = set})
          function step() proxy.a = proxy.a + proxy.b return proxy.a end
          """);
      lua.warmUp("step");
      assertEquals("19", lua.call(lua.global("step")));
      assertFalse(lua.dump("step").contains("call_routine"), lua.dump("step"));
    }
  }

  @Test
  void aLoopOverOperatorsOfAClassMadeBesideItLooksTheClassUpOnce() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          function total()
            local Class = {}
            local function new(n) return setmetatable({n = n}, Class) end
            function Class.__add(a, k) return new(a.n + k) end
            local sum = new(0)
            for i = 1, 3 do sum = sum + i end
            return sum.n
          end
          """);
      for (int i = 0; i < 12; i++) {
        lua.warmUp("total");
      }
      assertEquals("6", lua.call(lua.global("total")));
      String dump = lua.dump("total");
      assertFalse(dump.substring(dump.indexOf("= phi")).contains("= load[value"), dump);
    }
  }

  @Test
  void aWeakTableOfShortLivedKeysStaysSmall() {
    try (Lua lua = new Lua(JitOptions.Mode.OFF, false, 0)) {
      String kilobytes =
          lua.run(
              """
              local cache, most = setmetatable({}, {__mode = "k"}), 0
              for i = 1, 600000 do
                cache[{}] = i
                if i % 1000 == 0 then most = math.max(most, collectgarbage("count")) end
              end
              return math.floor(most)
              """);
      assertTrue(Integer.parseInt(kilobytes) < 20_000, kilobytes);
    }
  }

  private static int deoptimizationsIn(Lua lua, String place) {
    return lua.statistics().deoptimizations().entrySet().stream()
        .filter(cause -> cause.getKey().startsWith(place))
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  @Test
  void aMethodIsRedefinedWhileItsCompiledCallerWaitsInACoroutine() {
    try (Lua lua = Lua.eager()) {
      lua.run(
          """
          Class = {} Class.__index = Class
          function Class:value() return 1 end
          function body(object) local before = object:value() coroutine.yield() return before * 10 + object:value() end
          function start() waiting = coroutine.wrap(body) waiting(setmetatable({}, Class)) end
          for _ = 1, 10 do start() assert(waiting() == 11) end
          """);
      String dump = lua.dump("body");
      assertTrue(dump.contains("return 1, 0x" + Long.toHexString(Word.ofSmallInteger(11))), dump);
      long interpreted = lua.interpreted("body");
      lua.run("start()");
      assertEquals(interpreted, lua.interpreted("body"), "it waits in compiled code");
      int invalidations = lua.statistics().invalidations();

      lua.run("function Class:value() return 2 end");
      assertTrue(lua.statistics().invalidations() > invalidations);
      // The dropped code still describes the waiting frame, so no collection may free it.
      lua.run("collectgarbage() collectgarbage()");

      assertEquals("12", lua.run("return waiting()"));
      assertTrue(lua.interpreted("body") > interpreted);
    }
  }

  @Test
  void aCompilerFailureLeavesTheFunctionInterpretedAndIsCounted() {
    try (Lua lua = new Lua(JitOptions.Mode.EAGER, false, 0)) {
      Modules.define(lua.context, lua.context.globals(), Faulty.UNCOMPILABLE);

      assertEquals("270", lua.run(CALLS_UNCOMPILABLE));

      Map<String, Integer> bailouts = lua.statistics().bailouts();
      assertEquals(
          1,
          bailouts.get("test:1: TieringTest$Allocating.execute reaches NEW"),
          bailouts::toString);
      assertEquals(20, lua.function("caller").instruction(0).executions());
    }
  }

  @Test
  void aCompilerFailureIsThrownInStrictMode() {
    try (Lua lua = Lua.eager()) {
      Modules.define(lua.context, lua.context.globals(), Faulty.UNCOMPILABLE);

      Exception failure =
          assertThrows(IllegalStateException.class, () -> lua.run(CALLS_UNCOMPILABLE));

      assertInstanceOf(Bailout.class, failure.getCause());
    }
  }

  @Test
  @Timeout(300)
  void backgroundCompilationInstallsCode() throws InterruptedException {
    try (Lua lua = new Lua(JitOptions.Mode.ON, true, 0)) {
      lua.run("count = {0} function step() count[1] = count[1] + 1 return count[1] end");
      int calls = 0;
      // Java calls it, so that it is the only function that gets hot.
      while (!ranCompiled(lua, ++calls)) {
        Thread.sleep(calls > 2000 ? 1 : 0);
      }
      assertTrue(lua.dump("step").contains("== machine code"));
      assertTrue(lua.statistics().functions() > 0);
      assertEquals(Map.of(), lua.statistics().bailouts());
    }
  }

  private static boolean ranCompiled(Lua lua, int expected) {
    long interpreted = lua.interpreted("step");
    assertEquals(Integer.toString(expected), lua.call(lua.global("step")));
    return lua.interpreted("step") == interpreted;
  }

  private enum Faulty implements Builtin {
    UNCOMPILABLE;

    @Override
    public Style style() {
      return Style.INLINED;
    }

    @Override
    public int registerCount() {
      return 1;
    }

    @Override
    public InstructionNode[] build(BuiltinFunction function) {
      return new Allocating(function).alone();
    }
  }

  /** Makes a Java object, which no compiled code can. */
  private static final class Allocating extends BuiltinNode {
    Allocating(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      ValueLists.set(vm, Word.ofSmallInteger(new StringBuilder("abc").length()));
      return Control.RETURN;
    }
  }
}
