package dev.perigee.lua.tiers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions.Mode;
import dev.perigee.lua.cli.Main;
import dev.perigee.lua.heap.ArrayGrowth;
import dev.perigee.lua.heap.ArrayPart;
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
  void garbageMakesWayForLargeResults() throws Exception {
    String script =
        """
        local path, big = os.tmpname(), ("x"):rep(1 << 20)
        io.open(path, "w"):write(big, "\\n"):close()
        local holder = load("return '" .. big .. "'")
        for i, run in ipairs({
          function() return io.open(path):read("a") == big .. "\\n" end,
          function() local a, b = io.open(path):read(1, "l") return a .. b == big end,
          function() return io.open(path):read(1 << 20) == big end,
          function() local a, b, c = io.lines(path, 1, "l", 0)() return a .. b == big and not c end,
          function() return #string.dump(holder) > #big end,
          function() return os.date(big) == big end,
          function() return #debug.traceback(big) > #big end,
          function() return #select(2, io.open(big)) > #big end,
          function() return #select(2, package.searchpath(big, "?")) > #big end,
          function() return #select(2, pcall(error, big, 2)) > #big end,
          function() return string.pack("z", big) == big .. "\\0" end,
          function() return string.unpack("c" .. #big, big) == big end,
          function() return #big:gmatch("x(.*)")() == #big - 1 end,
          function() local t = {} for j = 1, 1e5 do rawset(t, j, j) end return #t == 1e5 end,
        }) do
          collectgarbage()
          local garbage = ("y"):rep((16 << 20) - collectgarbage("count") * 1024 // 1 - 400000)
          collectgarbage()
          garbage = nil
          io.write(select(2, pcall(run)) == true and "." or i)
        end
        os.remove(path)
        """;
    assertEquals(".".repeat(14), run("-Xmx256m", "--max-heap=16m", script));
  }

  @Test
  void aStringPastTheLimitIsAnError() {
    String overflows =
        """
        local piece, pieces = ("x"):rep(1 << 24), {}
        for i = 1, 128 do pieces[i] = piece end
        local chain = load("local s = ... return s" .. (" .. s"):rep(127), "=chain")
        return select(2, pcall(chain, piece)) .. ";" .. select(2, pcall(table.concat, pieces))
        """;
    try (Lua lua = Lua.eager()) {
      assertEquals("chain:1: string length overflow;string length overflow", lua.run(overflows));
    }
  }

  /** The full array is 8 GB of zeros that nothing touches, so it takes no memory. */
  @Test
  void aTablePastTheLimitIsAnError() {
    try (Lua lua = new Lua(new HeapOptions(16L << 30, 0, false), Mode.EAGER, true)) {
      lua.run("t = {} function append() t[#t + 1] = 1 end for i = 1, 100 do append() end");
      long vm = lua.context.vm();
      long array = ArrayPart.allocate(vm, ArrayPart.INTEGERS, ArrayGrowth.MAX_CAPACITY);
      ArrayPart.install(
          vm, lua.global("t"), array, ArrayPart.INTEGERS, ArrayGrowth.MAX_CAPACITY - 1);
      assertEquals(
          "test:1: table overflow,1073741824",
          lua.run("append() return select(2, pcall(append)), #t"));
    }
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
