package dev.perigee.lua.polyglot;

import static dev.perigee.lua.polyglot.Embedded.builder;
import static dev.perigee.lua.polyglot.Embedded.failure;
import static dev.perigee.lua.polyglot.Embedded.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.lib.base.BaseLibrary;
import dev.perigee.lua.lib.base.Loader;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;
import java.nio.charset.StandardCharsets;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class MemoryLimitTest {
  private static Context limited(String jit) {
    return builder().option("lua.MaxHeap", "16m").option("lua.Jit", jit).build();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local t = {} while true do t[#t + 1] = {} end",
        "local t for i = 1, math.huge do t = {t, 'name' .. i} end",
        "local s = 'x' while true do s = s .. s end",
        "local function f() return 1 + f() end f()",
        "local t while true do t = {t, coroutine.create(print)} end",
        "local t = {} for i = 1, math.huge do t[i] = load(('x = 1 '):rep(100)) end"
      })
  void contextGoesOnAfterTheLimit(String hog) {
    try (Context lua = limited("on")) {
      assertEquals("not enough memory", failure(lua, hog).getMessage());
      assertEquals(
          "not enough memory", run(lua, "return select(2, pcall(load(...)))", hog).asString());
      assertEquals(8_000_000, run(lua, "return #('x'):rep(8e6)").asInt());
    }
  }

  @Test
  void hostCanFreeAFullHeap() {
    try (Context lua = limited("on")) {
      for (int i = 0; i < 5; i++) {
        assertEquals("not enough memory", failure(lua, "while true do t = {t} end").getMessage());
      }
      lua.getBindings("lua").removeMember("t");
      assertEquals(8_000_000, run(lua, "return #('x'):rep(8e6)").asInt());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "eager"})
  void garbageDoesNotRefuseALargeObject(String jit) {
    try (Context lua = limited(jit)) {
      String script =
          """
          local part = ("x"):rep(3e6)
          local makers = {
            function() return #("y"):rep(9e6) end,
            function() return #(part .. part .. part) end,
            function() return #table.concat{part, part, part} end,
            function() local t = {} for i = 1, 5e5 do t[i] = i end return #t * 18 end,
            function() local t = {} for i = 1, 5e5 do table.insert(t, i) end return #t * 18 end,
          }
          local total = 0
          for _, make in ipairs(makers) do
            for _ = 1, 5 do
              local garbage = ("g"):rep(9e6)
              collectgarbage()
              garbage = nil
              total = total + make()
            end
          end
          return total
          """;
      assertEquals(25 * 9_000_000, run(lua, script).asInt());
    }
  }

  @Test
  void droppedValuesDoNotFillTheHeap() {
    try (Context lua = limited("on")) {
      Value make = run(lua, "return function(s) return {s} end");
      String large = "x".repeat(3_000_000);
      for (int i = 0; i < 20; i++) {
        assertEquals(1, make.execute(large).getArraySize());
      }
    }
  }

  @Test
  void hostsOwnStoresAreCollectedAndLimited() {
    try (Context lua = limited("on")) {
      Value table = run(lua, "return {}");
      String text = "x".repeat(10_000);
      for (int i = 0; i < 5000; i++) {
        table.putHashEntry(0, text);
      }
      PolyglotException full =
          assertThrows(
              PolyglotException.class,
              () -> {
                for (int i = 0; i < 5000; i++) {
                  table.putHashEntry(i, text);
                }
              });
      assertEquals("not enough memory", full.getMessage());
    }
  }

  @Test
  void machineCodeCountsButLuaDoesNotSeeIt() {
    try (LuaContext context = Contexts.bare(LuaOptions.of(JitOptions.Mode.EAGER))) {
      BaseLibrary.open(context);
      String source = "local x = 0 for i = 1, 99 do x = x + i end return collectgarbage('count')";
      byte[] bytes = source.getBytes(StandardCharsets.US_ASCII);
      ValueLists.set(context.vm());
      assertTrue(context.tryCall(Loader.load(context, bytes, "=test", "t", context.globals())));
      double seen = Word.asFloat(ValueLists.at(context.vm(), 0)) * 1024;
      assertEquals(context.jit().hasCode(), context.jit().codeBytes() > 0);
      assertEquals(context.heap().usedBytes(), seen + context.jit().codeBytes());
    }
  }
}
