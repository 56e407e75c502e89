package dev.perigee.lua.script;

import dev.perigee.lua.lib.load.SourceFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import javax.script.Bindings;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.jspecify.annotations.Nullable;

/** The Java side of {@code scopes.lua}: environments for bindings, and loading into them. */
final class Scopes {
  private static final Source SCRIPT = readScript();

  private final Value globalTable;
  private final GlobalBindings globals;
  private final Value over;
  private final Value load;
  private final Value compile;

  Scopes(Context polyglot, ActiveContext active) {
    ProxyExecutable shared =
        arguments -> lookUp(active.get().getBindings(ScriptContext.GLOBAL_SCOPE), arguments[0]);
    Value scopes = polyglot.parse(SCRIPT).execute(shared);
    globalTable = polyglot.eval(LuaScriptEngine.LANGUAGE_ID, "return _ENV");
    globals = new GlobalBindings(globalTable, scopes);
    over = scopes.getMember("over");
    load = scopes.getMember("load");
    compile = scopes.getMember("compile");
  }

  private static Source readScript() {
    try (InputStream in = Objects.requireNonNull(Scopes.class.getResourceAsStream("scopes.lua"))) {
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return Source.newBuilder(LuaScriptEngine.LANGUAGE_ID, text, "scopes").internal(true).build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object lookUp(@Nullable Bindings bindings, Value name) {
    return bindings == null || name.asString().isEmpty() ? null : bindings.get(name.asString());
  }

  Bindings globals() {
    return globals;
  }

  Value environment(ScriptContext context) {
    Bindings bindings = context.getBindings(ScriptContext.ENGINE_SCOPE);
    if (bindings == globals) {
      return globalTable;
    }
    ProxyExecutable get = arguments -> lookUp(bindings, arguments[0]);
    ProxyExecutable put =
        arguments -> {
          if (arguments[1].isNull()) {
            bindings.remove(arguments[0].asString());
          } else {
            bindings.put(arguments[0].asString(), arguments[1].as(Object.class));
          }
          return null;
        };
    return over.execute(get, put);
  }

  Value load(String script, ScriptContext context) {
    return load.execute(withoutPreamble(script), "=" + nameOf(context), environment(context));
  }

  /** A function from an environment to the chunk. */
  Value compile(String script, ScriptContext context) {
    return compile.execute(withoutPreamble(script), "=" + nameOf(context));
  }

  static String nameOf(ScriptContext context) {
    return Objects.toString(context.getAttribute(ScriptEngine.FILENAME), "script");
  }

  private static String withoutPreamble(String script) {
    byte[] text = SourceFiles.withoutPreamble(script.getBytes(StandardCharsets.UTF_8));
    return new String(text, StandardCharsets.UTF_8);
  }
}
