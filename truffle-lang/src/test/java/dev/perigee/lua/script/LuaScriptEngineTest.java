package dev.perigee.lua.script;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.script.Bindings;
import javax.script.CompiledScript;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import javax.script.SimpleBindings;
import javax.script.SimpleScriptContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LuaScriptEngineTest {
  private final ScriptEngineManager manager = new ScriptEngineManager();
  private final LuaScriptEngine engine = (LuaScriptEngine) manager.getEngineByName("lua");

  /** Implemented in Lua. */
  public interface Greeter {
    String greet(String name);

    default int times() {
      return 1;
    }
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void engineScopeIsTheGlobals() throws ScriptException {
    engine.put("x", 20);
    manager.put("shared", 2);
    assertEquals(42L, engine.eval("y = x * shared return y + 2"));
    Bindings bindings = engine.getBindings(ScriptContext.ENGINE_SCOPE);
    assertEquals(Map.of("x", 20L, "y", 40L), bindings);
    bindings.clear();
    assertEquals("nil", engine.eval("return tostring(x)"));
    assertNull(engine.eval(new StringReader("#!/usr/bin/lua\nreturn")));
    assertEquals(List.of(1.5, true, Map.of("k", "v")), engine.eval("return 1.5, true, {k = 'v'}"));
    assertThrows(IllegalArgumentException.class, () -> bindings.put("", 1));
  }

  @Test
  void otherBindingsHoldTheirOwnVariables() throws ScriptException {
    engine.put("hidden", 1);
    Bindings own = engine.createBindings();
    own.put("n", 3);
    engine.eval("t = {n} function f() return t[1] + math.abs(-n) end seen = hidden", own);
    assertEquals(Set.of("n", "t", "f"), own.keySet());
    assertEquals(6L, engine.eval("return _G.f()", own));
    assertNull(engine.get("t"));
  }

  @Test
  void compiledScriptRunsInAnyBindings() throws ScriptException {
    CompiledScript script = engine.compile("count = (count or 0) + (... or 1) return count -- end");
    Bindings own = new SimpleBindings(new HashMap<>(Map.of("count", 10)));
    own.put(ScriptEngine.ARGV, new Object[] {5});
    assertEquals(List.of(1L, 15L, 2L), List.of(script.eval(), script.eval(own), script.eval()));
    assertEquals(15L, own.get("count"));
    assertThrows(ScriptException.class, () -> engine.compile("end, function()"));
  }

  @Test
  void functionsMethodsAndInterfacesCanBeInvoked() throws Exception {
    Object object =
        engine.eval(
            """
            function greet(name) return "hello " .. name end
            return {mark = "!", greet = function(self, name) return name .. self.mark end}
            """);
    assertEquals("hello a", engine.invokeFunction("greet", "a"));
    assertEquals("b!", engine.invokeMethod(object, "greet", "b"));
    assertEquals("hello c", engine.getInterface(Greeter.class).greet("c"));
    assertEquals("d!", engine.getInterface(object, Greeter.class).greet("d"));
    assertEquals(1, engine.getInterface(Greeter.class).times());
    assertNull(engine.getInterface(Runnable.class));
    assertThrows(NoSuchMethodException.class, () -> engine.invokeFunction("none"));
    assertThrows(ScriptException.class, () -> engine.invokeFunction("greet"));
    assertThrows(IllegalArgumentException.class, () -> engine.invokeMethod("text", "greet"));
  }

  @Test
  void streamsAreTheScriptContexts() throws ScriptException {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    ScriptContext context = new SimpleScriptContext();
    context.setReader(new StringReader("né\n"));
    context.setWriter(out);
    context.setErrorWriter(err);
    ScriptEngineFactory factory = engine.getFactory();
    engine.eval(
        factory.getProgram(
            "io.write(io.read())",
            factory.getOutputStatement("\"\\\n"),
            factory.getMethodCallSyntax("io.stderr", "write", "'\\xC3'", "'\\xA9'")),
        context);
    assertEquals("né\"\\\n\n", out.toString());
    assertEquals("é", err.toString());
  }

  @Test
  void errorsNameTheFileAndLine() {
    engine.put(ScriptEngine.FILENAME, "rules.lua");
    for (String script : List.of("\nx = = 1", "\nerror{}", "\nreturn 1 + nil")) {
      ScriptException e = assertThrows(ScriptException.class, () -> engine.eval(script));
      assertEquals("rules.lua:2", e.getFileName() + ":" + e.getLineNumber(), script);
    }
    engine.put("fixed", List.of());
    ScriptException e = assertThrows(ScriptException.class, () -> engine.eval("fixed:clear()"));
    assertInstanceOf(UnsupportedOperationException.class, e.getCause());
  }

  @Test
  void givenObjectsAreUsableButLeadNowhereElse() throws ScriptException {
    List<Object> list = new ArrayList<>();
    engine.put("list", list);
    engine.eval("list:add('a')");
    assertEquals(List.of("a"), list);
    assertNull(engine.eval("return list:getClass().getClassLoader or os.getenv('PATH')"));
    assertThrows(ScriptException.class, () -> engine.eval("java.type('java.lang.System')"));
  }
}
