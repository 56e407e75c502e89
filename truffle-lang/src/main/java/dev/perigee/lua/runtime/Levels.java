package dev.perigee.lua.runtime;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.jit.tier.Link;
import dev.perigee.lua.bytecode.Names;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Traversal;
import dev.perigee.lua.heap.Values;
import org.jspecify.annotations.Nullable;

/** A stack as Lua sees it: numbered levels, with positions and names. */
public final class Levels {
  /** The registry's table of loaded modules. */
  public static final String LOADED = "_LOADED";

  private Levels() {}

  /** The frame at a level, 0 being the top, or null if the stack is not that deep. */
  public static @Nullable FrameCursor at(Coroutine coroutine, long level) {
    FrameCursor cursor = coroutine.stack().cursor();
    boolean found = !function(cursor).isHidden() || next(cursor);
    for (long i = 0; found && i < level; i++) {
      found = next(cursor);
    }
    return found && level >= 0 ? cursor : null;
  }

  /** Moves down one level; false at the end of the stack. */
  public static boolean next(FrameCursor cursor) {
    while (cursor.moveToCaller()) {
      if (!function(cursor).isHidden()) {
        return true;
      }
    }
    return false;
  }

  public static LuaFunction function(FrameCursor cursor) {
    return (LuaFunction) cursor.function();
  }

  /** "file:line: " for a level of the running coroutine, or nothing if it has no known line. */
  public static String where(LuaContext context, long level) {
    FrameCursor cursor = at(context.coroutines().running(), level);
    return cursor != null
            && cursor.function() instanceof ScriptFunction f
            && f.line(cursor.pc()) > 0
        ? f.where(cursor.pc())
        : "";
  }

  /** What the caller's code calls the frame's function, if that can be told. */
  public static Names.@Nullable Name calledAs(FrameCursor cursor) {
    FrameCursor caller = cursor.copy();
    if (cursor.isTailCalled() || !caller.moveToCaller()) {
      return null;
    } else if ((cursor.flags() & Safepoints.HOOK) != 0) {
      return new Names.Name("hook", "?");
    } else if (function(caller).isHidden() && (caller.flags() & Safepoints.FINALIZER) != 0) {
      return new Names.Name("metamethod", "__gc");
    }
    return (cursor.flags() & Link.FROM_JAVA) == 0
            && caller.function() instanceof ScriptFunction script
            && !script.isBuiltin()
        ? Names.ofCallee(script.prototype(), caller.pc())
        : null;
  }

  /** Such as "string.rep" or "print", if a loaded module holds the frame's function. */
  public static @Nullable String globalName(LuaContext context, FrameCursor cursor) {
    long vm = context.vm();
    long closure = cursor.get(GuestFunction.CLOSURE_REGISTER);
    long loaded = Tables.get(vm, context.registry(), LOADED);
    if (!Values.isTable(loaded)) {
      return null;
    }
    for (long at = Traversal.advance(vm, loaded, Traversal.START);
        at != Traversal.END;
        at = Traversal.advance(vm, loaded, at)) {
      long name = Traversal.keyAt(vm, loaded, at);
      long module = Traversal.valueAt(vm, loaded, at);
      long field = Values.isTable(module) ? keyOf(vm, module, closure) : Word.NIL;
      if (Values.isString(name) && module == closure) {
        return Strings.toJava(name);
      } else if (Values.isString(name) && field != Word.NIL) {
        String prefix = Strings.toJava(name) + ".";
        return (prefix.equals("_G.") ? "" : prefix) + Strings.toJava(field);
      }
    }
    return null;
  }

  private static long keyOf(long vm, long table, long value) {
    for (long at = Traversal.advance(vm, table, Traversal.START);
        at != Traversal.END;
        at = Traversal.advance(vm, table, at)) {
      if (Traversal.valueAt(vm, table, at) == value
          && Values.isString(Traversal.keyAt(vm, table, at))) {
        return Traversal.keyAt(vm, table, at);
      }
    }
    return Word.NIL;
  }
}
