package dev.perigee.lua.script;

import java.io.IOException;
import java.io.Reader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import javax.script.AbstractScriptEngine;
import javax.script.Bindings;
import javax.script.Compilable;
import javax.script.CompiledScript;
import javax.script.Invocable;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptException;
import javax.script.SimpleBindings;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/**
 * One Lua state behind JSR-223. One thread may use it at a time. Its first engine scope is the
 * global table; any other bindings hold a script's variables themselves.
 */
public final class LuaScriptEngine extends AbstractScriptEngine
    implements Compilable, Invocable, AutoCloseable {
  static final String LANGUAGE_ID = "lua";

  private final ScriptEngineFactory factory;
  private final ActiveContext active;
  private final Context polyglot;
  private final Scopes scopes;

  LuaScriptEngine(ScriptEngineFactory factory, Context.Builder builder) {
    this.factory = factory;
    active = new ActiveContext(this);
    polyglot =
        builder
            .in(new ReaderStream(active))
            .out(new WriterStream(active, ScriptContext::getWriter))
            .err(new WriterStream(active, ScriptContext::getErrorWriter))
            .build();
    scopes = new Scopes(polyglot, active);
    context.setBindings(scopes.globals(), ScriptContext.ENGINE_SCOPE);
  }

  /** The context underneath, through which another thread can interrupt a script. */
  public Context getPolyglotContext() {
    return polyglot;
  }

  @Override
  public ScriptEngineFactory getFactory() {
    return factory;
  }

  @Override
  public Bindings createBindings() {
    return new SimpleBindings();
  }

  @Override
  public @Nullable Object eval(String script, ScriptContext scriptContext) throws ScriptException {
    Objects.requireNonNull(script);
    return execute(scriptContext, () -> scopes.load(script, scriptContext));
  }

  @Override
  public @Nullable Object eval(Reader script, ScriptContext scriptContext) throws ScriptException {
    return eval(read(script), scriptContext);
  }

  @Override
  public CompiledScript compile(String script) throws ScriptException {
    Objects.requireNonNull(script);
    Value instantiate = run(context, () -> scopes.compile(script, context));
    return new CompiledScript() {
      @Override
      public @Nullable Object eval(ScriptContext scriptContext) throws ScriptException {
        return execute(scriptContext, () -> instantiate.execute(scopes.environment(scriptContext)));
      }

      @Override
      public ScriptEngine getEngine() {
        return LuaScriptEngine.this;
      }
    };
  }

  @Override
  public CompiledScript compile(Reader script) throws ScriptException {
    return compile(read(script));
  }

  private static String read(Reader script) throws ScriptException {
    try {
      return script.readAllAsString();
    } catch (IOException e) {
      throw new ScriptException(e);
    }
  }

  /** {@link ScriptEngine#ARGV} becomes the chunk's {@code ...}. */
  private @Nullable Object execute(ScriptContext scriptContext, Supplier<Value> chunk)
      throws ScriptException {
    Object[] arguments =
        scriptContext.getAttribute(ARGV) instanceof Object[] given ? given : new Object[0];
    return run(scriptContext, () -> chunk.get().execute(arguments)).as(Object.class);
  }

  private Value run(ScriptContext scriptContext, Supplier<Value> work) throws ScriptException {
    ScriptContext outer = active.replace(scriptContext);
    try {
      return work.get();
    } catch (PolyglotException e) {
      throw Failures.of(e, Scopes.nameOf(scriptContext));
    } finally {
      active.replace(outer);
    }
  }

  @Override
  public @Nullable Object invokeFunction(String name, @Nullable Object... arguments)
      throws ScriptException, NoSuchMethodException {
    return invoke(null, name, arguments).as(Object.class);
  }

  /** As {@code target:name(...)}. */
  @Override
  public @Nullable Object invokeMethod(Object target, String name, @Nullable Object... arguments)
      throws ScriptException, NoSuchMethodException {
    return invoke(table(target), name, arguments).as(Object.class);
  }

  private Value invoke(@Nullable Value self, String name, @Nullable Object @Nullable [] arguments)
      throws ScriptException, NoSuchMethodException {
    Value function = find(self, name);
    if (!function.canExecute()) {
      throw new NoSuchMethodException(name);
    }
    List<@Nullable Object> all = new ArrayList<>();
    if (self != null) {
      all.add(self);
    }
    if (arguments != null) {
      Collections.addAll(all, arguments);
    }
    return run(context, () -> function.execute(all.toArray()));
  }

  private Value find(@Nullable Value self, String name) throws ScriptException {
    Objects.requireNonNull(name);
    return run(
        context,
        () ->
            polyglot.asValue((self == null ? scopes.environment(context) : self).getMember(name)));
  }

  private Value table(@Nullable Object target) {
    Value value = polyglot.asValue(target);
    if (value.isNull() || value.isHostObject() || !value.hasHashEntries()) {
      throw new IllegalArgumentException("a Lua table of this engine expected");
    }
    return value;
  }

  @Override
  public <T> @Nullable T getInterface(Class<T> type) {
    return implement(null, type);
  }

  /** Its methods are called as {@link #invokeMethod} calls them. */
  @Override
  public <T> @Nullable T getInterface(Object target, Class<T> type) {
    return implement(table(target), type);
  }

  private <T> @Nullable T implement(@Nullable Value self, @Nullable Class<T> type) {
    if (type == null || !type.isInterface()) {
      throw new IllegalArgumentException("an interface expected");
    }
    for (Method method : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers()) && !isOfObject(method) && !has(self, method)) {
        return null;
      }
    }
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (isOfObject(method)) {
            return switch (method.getName()) {
              case "equals" -> proxy == arguments[0];
              case "hashCode" -> System.identityHashCode(proxy);
              default -> "Lua implementation of " + type.getName();
            };
          } else if (method.isDefault() && !has(self, method)) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          }
          Value result = invoke(self, method.getName(), arguments);
          return method.getReturnType() == void.class ? null : result.as(method.getReturnType());
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static boolean isOfObject(Method method) {
    return switch (method.getName()) {
      case "equals" -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {Object.class});
      case "hashCode", "toString" -> method.getParameterCount() == 0;
      default -> false;
    };
  }

  private boolean has(@Nullable Value self, Method method) {
    try {
      return find(self, method.getName()).canExecute();
    } catch (ScriptException e) {
      return false;
    }
  }

  /** Runs the state's finalizers and frees its memory. */
  @Override
  public void close() {
    try {
      polyglot.close();
    } catch (PolyglotException e) {
      // A script that has exited or been cancelled has already reported that.
      if (!e.isExit() && !e.isCancelled()) {
        throw e;
      }
    }
  }
}
