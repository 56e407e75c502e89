package dev.perigee.lua.script;

import java.lang.reflect.AccessibleObject;
import java.util.List;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.HostAccess;
import org.jspecify.annotations.Nullable;

/** Lets a {@link ScriptEngineManager} find Lua. */
public final class LuaScriptEngineFactory implements ScriptEngineFactory {
  /** For the service loader. */
  public LuaScriptEngineFactory() {}

  @Override
  public String getEngineName() {
    return "Perigee";
  }

  @Override
  public String getEngineVersion() {
    String version = getClass().getPackage().getImplementationVersion();
    return version == null ? "development" : version;
  }

  @Override
  public List<String> getExtensions() {
    return List.of("lua");
  }

  @Override
  public List<String> getMimeTypes() {
    return List.of("text/x-lua", "text/lua", "application/x-lua", "application/lua");
  }

  @Override
  public List<String> getNames() {
    return List.of("lua", "Lua", "perigee", "Perigee");
  }

  @Override
  public String getLanguageName() {
    return "Lua";
  }

  @Override
  public String getLanguageVersion() {
    return "5.4";
  }

  /** {@code THREADING} is null: one thread at a time may use an engine. */
  @Override
  public @Nullable Object getParameter(String key) {
    return switch (key) {
      case ScriptEngine.ENGINE -> getEngineName();
      case ScriptEngine.ENGINE_VERSION -> getEngineVersion();
      case ScriptEngine.NAME -> getNames().getFirst();
      case ScriptEngine.LANGUAGE -> getLanguageName();
      case ScriptEngine.LANGUAGE_VERSION -> getLanguageVersion();
      default -> null;
    };
  }

  @Override
  public String getMethodCallSyntax(String object, String method, String... arguments) {
    return object + ":" + method + "(" + String.join(", ", arguments) + ")";
  }

  @Override
  public String getOutputStatement(String toDisplay) {
    StringBuilder statement = new StringBuilder("print(\"");
    for (char c : toDisplay.toCharArray()) {
      if (c < ' ' || c == '"' || c == '\\') {
        statement.append("\\u{").append(Integer.toHexString(c)).append('}');
      } else {
        statement.append(c);
      }
    }
    return statement.append("\")").toString();
  }

  /** Without semicolons, a statement that opens with a parenthesis would continue the last. */
  @Override
  public String getProgram(String... statements) {
    return String.join("\n;", statements);
  }

  /** Scripts may use the public members of what they are given, except for reflection. */
  @Override
  public LuaScriptEngine getScriptEngine() {
    HostAccess access =
        HostAccess.newBuilder(HostAccess.ALL)
            .denyAccess(Class.class)
            .denyAccess(ClassLoader.class)
            .denyAccess(AccessibleObject.class)
            .build();
    return getScriptEngine(
        Context.newBuilder(LuaScriptEngine.LANGUAGE_ID)
            .allowHostAccess(access)
            .option("engine.WarnInterpreterOnly", "false"));
  }

  /** An engine with the permissions and options of a builder, whose streams it replaces. */
  public LuaScriptEngine getScriptEngine(Context.Builder builder) {
    return new LuaScriptEngine(this, builder);
  }
}
