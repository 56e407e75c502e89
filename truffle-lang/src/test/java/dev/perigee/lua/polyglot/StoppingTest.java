package dev.perigee.lua.polyglot;

import static dev.perigee.lua.polyglot.Embedded.builder;
import static dev.perigee.lua.polyglot.Embedded.failure;
import static dev.perigee.lua.polyglot.Embedded.run;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class StoppingTest {
  /** Each runs for ever, or nearly so, in one place. */
  private static final List<String> RUNAWAYS =
      List.of(
          "while true do end",
          "local x = 0 for i = 1, math.maxinteger do x = x ~ i end",
          "local function f() return f() end f()",
          "coroutine.wrap(function() while true do end end)()",
          "string.find(('a'):rep(5000), ('a-'):rep(20) .. '[bc]')",
          "local t = {} for i = 1, 1e5 do t[i] = i * 7919 % 10007 end "
              + "while true do table.sort(table.move(t, 1, #t, 1, {})) end",
          "table.move({}, 1, math.maxinteger - 1, 2)",
          "xpcall(error, function() while true do end end)",
          "setmetatable({}, {__gc = function() while true do end end}) collectgarbage()",
          "call(function() while true do end end)");

  private final Semaphore started = new Semaphore(0);

  private Future<PolyglotException> start(ExecutorService threads, Context lua, String runaway)
      throws InterruptedException {
    String script =
        """
        local started, call = ...
        local guard <close> = setmetatable({}, {__close = function() closed = true end})
        started()
        while true do pcall(function() %s end) swallowed = true end
        """
            .formatted(runaway);
    ProxyExecutable signal =
        _ -> {
          started.release();
          return null;
        };
    ProxyExecutable call = given -> given[0].execute();
    Future<PolyglotException> end = threads.submit(() -> failure(lua, script, signal, call));
    started.acquire();
    Thread.sleep(50);
    return end;
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "eager"})
  void interruptStopsEverythingAndTheContextGoesOn(String jit) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    Context lua = builder().option("lua.Jit", jit).build();
    for (String runaway : RUNAWAYS) {
      Future<PolyglotException> end = start(threads, lua, runaway);
      assertDoesNotThrow(() -> lua.interrupt(Duration.ofSeconds(60)), runaway);
      assertTrue(end.get().isInterrupted(), runaway);
      assertTrue(run(lua, "return swallowed or closed").isNull(), runaway);
    }
    lua.close();
    assertThrows(IllegalStateException.class, () -> run(lua, ""));
    threads.shutdown();
  }

  @Test
  void cancellingStopsEverythingOnVirtualThreads() throws Exception {
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    for (String runaway : RUNAWAYS) {
      Context lua = builder().option("lua.Jit", "eager").build();
      run(lua, "kept = setmetatable({}, {__gc = function() while true do end end})");
      Future<PolyglotException> end = start(threads, lua, runaway);
      lua.close(true);
      assertTrue(end.get().isCancelled(), runaway);
    }
  }

  @Test
  void hostFunctionCanCancelItsCaller() {
    Context lua = builder().build();
    ProxyExecutable cancel =
        _ -> {
          lua.close(true);
          return null;
        };
    assertTrue(failure(lua, "while true do pcall(...) end", cancel).isCancelled());
  }

  @Test
  void exitPassesThroughTheHost() {
    Context lua = builder().build();
    ProxyExecutable call = given -> given[0].execute(3);
    assertEquals(3, failure(lua, "pcall(..., os.exit) error('went on')", call).getExitStatus());
  }
}
