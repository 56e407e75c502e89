package dev.perigee.lua.script;

import java.lang.ref.WeakReference;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.SimpleScriptContext;
import org.jspecify.annotations.Nullable;

/**
 * The script context that Lua's streams and the global scope come from. Lua's heap refers to this,
 * so it holds the engine weakly: one that is dropped without being closed can still be freed.
 */
final class ActiveContext {
  private final WeakReference<ScriptEngine> engine;
  private @Nullable ScriptContext running;

  ActiveContext(ScriptEngine engine) {
    this.engine = new WeakReference<>(engine);
  }

  /** Returns the one to put back. */
  @Nullable ScriptContext replace(@Nullable ScriptContext next) {
    ScriptContext previous = running;
    running = next;
    return previous;
  }

  /** Outside of the engine's calls, as when Java calls a listener, it is the engine's own. */
  ScriptContext get() {
    if (running != null) {
      return running;
    }
    ScriptEngine owner = engine.get();
    return owner == null ? new SimpleScriptContext() : owner.getContext();
  }
}
