package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Word;
import org.jspecify.annotations.Nullable;

/**
 * A Lua error on its way to the dispatch loop. Its value is a raw word, which is safe because
 * nothing collects between a throw and the loop's catch.
 */
public final class LuaError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long value;
  private final Stage stage;

  /** What remains to be done before the stack unwinds. */
  public enum Stage {
    /** The message lacks the position of the running Lua function. */
    NEEDS_POSITION,
    NEEDS_HANDLER,
    /** Handlers have themselves failed too often; there is only a message, and no handler. */
    HANDLER_FAILED,
    UNWINDING
  }

  private LuaError(@Nullable String message, long value, Stage stage) {
    super(message, null, false, false);
    this.value = value;
    this.stage = stage;
  }

  /** A failed operation; the loop adds "file:line:" if a Lua function is running. */
  public static LuaError here(String message) {
    return new LuaError(message, Word.NIL, Stage.NEEDS_POSITION);
  }

  /** Raises a value as it is. */
  public static LuaError of(long value) {
    return new LuaError(null, value, Stage.NEEDS_HANDLER);
  }

  /** Raises a value that no message handler is to see, or that one has seen. */
  public static LuaError unwinding(long value) {
    return new LuaError(null, value, Stage.UNWINDING);
  }

  public static LuaError inHandler() {
    return new LuaError("error in error handling", Word.NIL, Stage.HANDLER_FAILED);
  }

  /** Meaningless where there is a message instead. */
  public long value() {
    return value;
  }

  public Stage stage() {
    return stage;
  }
}
