package dev.perigee.lua.tiers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.lua.cli.Main;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The limits that are Perigee's own; scripts/limits has those that it shares with PUC Lua. */
class LimitsTest {
  @Test
  void endlessRecursionIsAnError() {
    try (Lua lua = Lua.eager()) {
      String result = lua.run("local function f() return 1 + f() end return select(2, pcall(f))");
      assertTrue(result.contains("stack overflow"), result);
    }
  }

  @Test
  void aHugeFunctionStaysInterpreted() {
    try (Lua lua = Lua.eager()) {
      String body = "n = n + i ".repeat(20_000);
      assertEquals("1100000", lua.run("local n = 0 for i = 1, 10 do " + body + "end return n"));
      assertEquals(List.of("test:0: too large"), List.copyOf(lua.statistics().bailouts().keySet()));
    }
  }

  @Test
  void aFunctionThatKeepsDeoptimizingSettles() {
    try (Lua lua = Lua.eager()) {
      String rounds =
          """
          for round = 1, 100 do
            local t = {[{}] = 1, [tostring({})] = 1, x = round % 2 == 0 and round or round + 0.5}
            g = load("return " .. round)
            for i = 1, 20 do f(t) end
          end
          """;
      lua.run("function f(t) return t.x + g() end");
      lua.run(rounds);
      long settled = lua.interpreted("f");
      lua.run(rounds);
      assertTrue(lua.interpreted("f") - settled < 100, "f goes on deoptimizing");
    }
  }

  @Test
  void aFullHeapIsAnErrorFromWhichTheProgramRecovers() throws Exception {
    String script =
        """
        for _, exhaust in ipairs({
          function() local list while true do list = {list} end end,
          function() local t = {} for i = 1, 1 << 40 do t[i] = i end end,
          function() local t = {} for i = 1, 1 << 40 do t[-i] = i end end,
          function() local s = "x" while true do s = s .. s end end,
          function() return ("x"):rep(1 << 30) end,
          function() local t = {} while true do t[#t + 1] = coroutine.create(print) end end,
        }) do print(select(2, pcall(exhaust))) collectgarbage() end
        """;
    assertEquals("not enough memory\n".repeat(6), run("-Xmx256m", "--max-heap=8m", script));
  }

  @Test
  void aFullCodeCacheLeavesFunctionsInterpreted() throws Exception {
    String script =
        """
        local kept, sum = {}, 0
        for i = 1, 100 do
          kept[i] = load("local t = {} for i = 1, 10 do t[i] = i .. '' end return #t")
          sum = sum + kept[i]()
        end
        io.stderr:write("sum ", sum, " ")
        """;
    String output = run("-Dperigee.codeCacheBytes=32768", "--jit-stats", script);
    assertTrue(output.contains("sum 1000 ") && output.contains("CodeCacheFull"), output);
  }

  /** In a process of its own, compiling eagerly; gives both of its outputs. */
  private static String run(String javaOption, String option, String script)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                javaOption,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "--jit=eager",
                "--jit-strict",
                option,
                "-E",
                "-e",
                script)
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), output);
    return output;
  }
}
