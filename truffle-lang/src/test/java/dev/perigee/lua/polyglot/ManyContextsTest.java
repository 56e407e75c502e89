package dev.perigee.lua.polyglot;

import static dev.perigee.lua.polyglot.Embedded.builder;
import static dev.perigee.lua.polyglot.Embedded.run;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Engine;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(600)
class ManyContextsTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void contextsRunInParallelAndShareNothing(boolean virtual) throws Exception {
    int count = 6;
    CyclicBarrier together = new CyclicBarrier(count);
    ProxyExecutable meet = _ -> assertDoesNotThrow(() -> together.await());
    String script =
        """
        local id, meet = ...
        assert(mine == nil and string.mine == nil)
        mine, string.mine = id, id
        local sum = 0
        for i = 1, 2e5 do
          sum = sum + ({mine})[1] + (""):len() + string.mine
          if i % 5e4 == 0 then meet() end
        end
        return sum
        """;
    Thread.Builder kind = virtual ? Thread.ofVirtual() : Thread.ofPlatform();
    try (Engine engine = Engine.create("lua");
        ExecutorService threads = Executors.newThreadPerTaskExecutor(kind.factory())) {
      List<Future<Long>> sums = new ArrayList<>();
      for (int id = 0; id < count; id++) {
        int own = id;
        sums.add(
            threads.submit(
                () -> {
                  try (Context lua =
                      Context.newBuilder("lua").engine(engine).option("lua.Jit", "eager").build()) {
                    return run(lua, script, own, meet).asLong();
                  }
                }));
      }
      for (int id = 0; id < count; id++) {
        assertEquals(400_000L * id, sums.get(id).get());
      }
    }
  }

  @Test
  void contextMovesBetweenThreads() throws Exception {
    try (Context lua = builder().option("lua.Jit", "eager").build();
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Value next =
          run(lua, "return coroutine.wrap(function() for i = 1, 99 do coroutine.yield(i) end end)");
      for (int i = 1; i <= 20; i++) {
        assertEquals(i, threads.submit(() -> next.execute().asInt()).get());
      }
    }
  }

  @Test
  void thousandsCanBeOpenAtOnce() {
    try (Engine engine = Engine.create("lua")) {
      List<Context> open = new ArrayList<>();
      for (int i = 0; i < 2000; i++) {
        open.add(Context.newBuilder("lua").engine(engine).build());
        run(open.getLast(), "id = ...", i);
      }
      for (int i = 0; i < open.size(); i++) {
        assertEquals(i, run(open.get(i), "return id").asInt());
        open.get(i).close();
      }
    }
  }
}
