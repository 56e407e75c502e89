package dev.perigee.lua.runtime;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.jit.guest.Speculation;
import org.jspecify.annotations.Nullable;

/**
 * One declaration of a local that closures capture. While it has had only one cell and has seldom
 * been assigned, every read of it, through any closure, is a constant.
 */
public final class CapturedVariable {
  /** Enough for {@code local x} to be defined, and defined again, after it was first read. */
  private static final int MAX_STORES = 3;

  private final LuaContext context;
  private final boolean topLevel;
  @CompilationFinal private boolean varies;
  @CompilationFinal private @Nullable Known value;
  private boolean hasCell;
  private int stores;

  CapturedVariable(LuaContext context, boolean topLevel) {
    this.context = context;
    this.topLevel = topLevel;
  }

  /** Whether a chunk's main function declares it. */
  public boolean isTopLevel() {
    return topLevel;
  }

  public boolean varies() {
    return varies;
  }

  /** What the interpreter last read, if it may stand for every read. */
  public @Nullable Known known() {
    return value;
  }

  /** The interpreter tells what it has read. */
  public void noteRead(long word) {
    if (!varies && value == null) {
      value = Known.of(context, word, new Speculation());
    }
  }

  public void noteNewCell() {
    if (!varies) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      if (hasCell) {
        startVarying();
      }
      hasCell = true;
    }
  }

  public void noteStore() {
    if (!varies) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      forgetValue();
      varies = ++stores > MAX_STORES;
    }
  }

  /** Ends all speculation, as the debug library must before it changes or shares a cell. */
  public void startVarying() {
    varies = true;
    forgetValue();
  }

  private void forgetValue() {
    Known old = value;
    value = null;
    if (old != null) {
      old.unchanged().invalidate();
    }
  }
}
