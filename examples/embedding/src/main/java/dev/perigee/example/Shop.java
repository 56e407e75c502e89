package dev.perigee.example;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.script.Invocable;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.HostAccess;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;

/** A shop whose prices come from scripts that it does not trust. */
public final class Shop {
  private static final String RULES =
      """
      function total(items)
        local cents = 0
        for _, item in ipairs(items) do
          if item:quantity() < 1 then error("no " .. item:name() .. " ordered") end
          cents = cents + item:quantity() * item:cents()
        end
        return {cents = cents, discount = cents >= 2000 and cents // 10 or 0}
      end
      """;

  /** Scripts see only what is exported. */
  public record Item(
      @HostAccess.Export String name,
      @HostAccess.Export int quantity,
      @HostAccess.Export int cents) {}

  private Shop() {}

  public static void main(String[] arguments) throws Exception {
    try (Context lua =
        Context.newBuilder("lua")
            .allowHostAccess(
                HostAccess.newBuilder(HostAccess.EXPLICIT).allowListAccess(true).build())
            .option("lua.MaxHeap", "32m")
            .option("engine.WarnInterpreterOnly", "false")
            .build()) {
      lua.eval(Source.newBuilder("lua", RULES, "rules.lua").build());
      Value total = lua.getBindings("lua").getMember("total");
      Value bill = total.execute(List.of(new Item("tea", 3, 450), new Item("pot", 1, 1900)));
      System.out.println(
          bill.getMember("cents") + " cents, " + bill.getMember("discount") + " off");

      report(() -> total.execute(List.of(new Item("cup", 0, 300))));
      report(() -> lua.eval("lua", "assert(io.open('pom.xml'))"));
      report(() -> lua.eval("lua", "local t = {} while true do t[#t + 1] = {} end"));

      Executor later = CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS);
      later.execute(() -> interrupt(lua));
      report(() -> lua.eval("lua", "while true do pcall(function() while true do end end) end"));
      System.out.println(lua.eval("lua", "return 'still running ' .. _VERSION"));
    }

    ScriptEngine engine = new ScriptEngineManager().getEngineByName("lua");
    engine.eval("function greet(name) return ('hello, %s'):format(name) end");
    System.out.println(((Invocable) engine).invokeFunction("greet", "JSR-223"));
  }

  private static void interrupt(Context lua) {
    try {
      lua.interrupt(Duration.ofSeconds(10));
    } catch (TimeoutException e) {
      lua.close(true);
    }
  }

  private static void report(Runnable script) {
    try {
      script.run();
    } catch (PolyglotException e) {
      System.out.println("stopped: " + (e.isInterrupted() ? "out of time" : e.getMessage()));
    }
  }
}
