package dev.perigee.lua.polyglot;

import static dev.perigee.lua.polyglot.Embedded.failure;
import static dev.perigee.lua.polyglot.Embedded.run;
import static dev.perigee.lua.polyglot.Embedded.trusting;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyArray;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java's values and exceptions, as Lua sees them. */
public class HostObjectsTest {
  /** Public, for host access. */
  public static final class Account {
    public long balance;

    Account() {}

    public Account deposit(long amount) {
      if (amount < 0) {
        throw new IllegalArgumentException("negative");
      }
      balance += amount;
      return this;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "eager"})
  void objectsHaveFieldsMethodsAndIdentity(String jit) {
    try (Context lua = trusting(jit)) {
      Account account = new Account();
      String script =
          """
          local account = ...
          local seen = {[account] = true}
          account.balance = 5
          for i = 1, 100 do
            assert(seen[account:deposit(i)])
            if i % 25 == 0 then collectgarbage() end
          end
          assert(account.balance == 5055 and account.missing == nil)
          return account
          """;
      assertSame(account, run(lua, script, account).asHostObject());
      assertTrue(failure(lua, "(...).deposit(1)", account).getMessage().contains("with ':'"));
      assertTrue(failure(lua, "(...):deposit()", account).getMessage().contains("number of arg"));
      assertTrue(failure(lua, "(...):deposit('x')", account).getMessage().contains("bad value"));
      assertTrue(failure(lua, "(...).other = 1", account).getMessage().contains("'other'"));
    }
  }

  @Test
  void collectionsUseLuasSyntax() {
    try (Context lua = trusting("on")) {
      List<Object> list = new ArrayList<>(List.of("b", "c"));
      Map<Object, Object> map = new HashMap<>(Map.of("size", 9, 1, "one", "gone", true));
      run(
          lua,
          """
          local list, map, set, array = ...
          assert(#list == 2 and list[1] == "b" and list[0] == nil and list[3] == nil)
          table.insert(list, 1, "z")
          list[#list + 1] = "d"
          assert(table.remove(list) == "d" and list:size() == 3)
          table.sort(list)
          assert(table.concat(list) == "bcz")
          for i, v in ipairs(list) do assert(list:get(i - 1) == v) end
          assert(map.size == 9 and map[1] == "one" and map.none == nil and map:get("size") == 9)
          map.gone, map.new, map[1] = nil, 0.5, "uno"
          local count = 0
          for k, v in pairs(map) do count = count + 1; assert(map[k] == v) end
          for i, v in pairs(set) do count = count + i * v end
          assert(count == 3 + 7 and #map == 3)
          assert(table.concat(java.totable(array), " ") == "4 0" and java.totable(list)[3] == "z")
          assert(rawget(java.totable(map), "size") == 9 and not pcall(java.totable, 1))
          array[2] = array[1] + #array
          assert(array[2] == 6 and not pcall(function() array[3] = 0 end))
          """,
          list,
          map,
          Set.of(7),
          new int[] {4, 0});
      assertEquals(List.of("b", "c", "z"), list);
      assertEquals(Map.of("size", 9, 1, "uno", "new", 0.5), map);
    }
  }

  @Test
  void proxiesAndLambdasAreFunctionsAndObjects() {
    try (Context lua = trusting("on")) {
      Map<String, Object> members = new HashMap<>();
      members.put("add", (ProxyExecutable) given -> given[0].asInt() + given[1].asInt());
      LongBinaryOperator times = (a, b) -> a * b;
      String script =
          """
          local object, array, times = ...
          assert(type(times) == "function" and coroutine.wrap(times)(6, 7) == 42)
          object.sum = object.add(array[1], #array)
          local names = {}
          for name in pairs(object) do names[#names + 1] = name end
          assert(#names == 2 and object.sum == 12)
          object.add = nil
          return times
          """;
      Value back =
          run(lua, script, ProxyObject.fromMap(members), ProxyArray.fromArray(10, 20), times);
      assertSame(times, back.asHostObject());
      assertEquals(Set.of("sum"), members.keySet());
    }
  }

  @Test
  void allowedClassesCanBeLookedUp() {
    try (Context lua = trusting("on")) {
      String script =
          """
          local ArrayList, Math = java.type("java.util.ArrayList"), java.type("java.lang.Math")
          assert(Math.abs(-2) == 2 and Math:abs(-3) == 3 and Math.PI == math.pi)
          assert(#java.type("int[]")(3) == 3 and ArrayList():isEmpty())
          assert(not pcall(java.type, "java.io.File") and not pcall(java.type, "java.util.None"))
          local list = ArrayList.new({3, 1, 2})
          assert(java.instanceof(list, java.type("java.util.List")))
          list:sort(function(a, b) return b - a end)
          return tostring(list)
          """;
      assertEquals("[3, 2, 1]", run(lua, script).asString());
    }
  }

  @Test
  void errorsCrossBothWaysUnchanged() {
    try (Context lua = trusting("on")) {
      String script =
          """
          local account, call = ...
          local ok, err = pcall(account.deposit, account, -1)
          assert(not ok and err:getMessage() == "negative" and ("got " .. err):find("negative"))
          local own = {}
          assert(select(2, pcall(call, function() error(own) end)) == own)
          error(err)
          """;
      ProxyExecutable call = given -> given[0].execute();
      PolyglotException e = failure(lua, script, new Account(), call);
      assertInstanceOf(IllegalArgumentException.class, e.asHostException());
      assertTrue(Arrays.toString(e.getStackTrace()).contains("main chunk(Unnamed:6)"));
      String nested = "(...)(function()\n\nerror('deep') end)";
      assertEquals(3, failure(lua, nested, call).getSourceLocation().getStartLine());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "on", "eager"})
  void callsNestInCompiledCodeAndCoroutines(String jit) {
    try (Context lua = trusting(jit)) {
      ProxyExecutable call = given -> given[0].execute(given[1]);
      String script =
          """
          local call = ...
          local function down(n)
            if n == 0 then collectgarbage("step") return 0, "end" end
            local box = {n}
            local sum, mark = call(down, n - 1)
            return sum + box[1], mark
          end
          local total = 0
          for sum, mark in coroutine.wrap(function()
            for _ = 1, 100 do coroutine.yield(down(20)) end
            assert(not pcall(call, coroutine.yield, 1))
          end) do
            total = total + sum + #mark
          end
          return total
          """;
      assertEquals(100 * (210 + 3), run(lua, script, call).asInt());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {512, 1024, 16_384})
  void endlessNestingIsALuaError(int stackKilobytes) throws Exception {
    Callable<String> recurse =
        () -> {
          try (Context lua = trusting("on")) {
            Function<Function<Object, Object>, Object> call = f -> f.apply(0);
            String script = "local call = ... local function f() return call(f) end f()";
            return failure(lua, script, call).getMessage() + run(lua, "return '!'").asString();
          }
        };
    try (ExecutorService thread =
        Executors.newSingleThreadExecutor(
            Thread.ofPlatform().stackSize(stackKilobytes << 10).factory())) {
      assertEquals("C stack overflow!", thread.submit(recurse).get());
    }
  }
}
