package dev.perigee.lua.builtins;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.lua.bytecode.Names;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.LuaContext;
import java.util.Objects;

/**
 * Argument checks and errors for the builtin on top of the stack; for the interpreter only. Indices
 * count from 0, and a missing argument is {@link Word#NONE}.
 */
public final class Checks {
  private Checks() {}

  /** An error with the position of the builtin's caller. */
  public static LuaError error(LuaContext context, String message) {
    return LuaError.of(Strings.of(context.vm(), Levels.where(context, 1) + message));
  }

  public static LuaError badArgument(LuaContext context, int index, String problem) {
    return badArgument(context, 0, index, problem);
  }

  /** The same for the builtin at a level, so that internal Lua code can call a checking builtin. */
  public static LuaError badArgument(LuaContext context, int level, int index, String problem) {
    FrameCursor frame = Objects.requireNonNull(Levels.at(context.coroutines().running(), level));
    Names.Name calledAs = Levels.calledAs(frame);
    String name = calledAs != null ? calledAs.name() : Levels.globalName(context, frame);
    int number = calledAs != null && calledAs.kind().equals("method") ? index : index + 1;
    String message =
        number == 0
            ? "calling '" + name + "' on bad self"
            : "bad argument #" + number + " to '" + (name == null ? "?" : name) + "'";
    String where = Levels.where(context, level + 1);
    return LuaError.of(Strings.of(context.vm(), where + message + " (" + problem + ")"));
  }

  public static LuaError wrongType(LuaContext context, int index, String expected, long value) {
    return badArgument(context, index, expected + " expected, got " + describe(context, value));
  }

  /** An argument's type, as a message gives it. */
  public static String describe(LuaContext context, long value) {
    if (value == Word.NONE) {
      return "no value";
    }
    return Word.isToken(value) ? "light userdata" : Conversions.typeName(context.vm(), value);
  }

  /** A number, converted from a string if need be. */
  public static long number(LuaContext context, int index, long value) {
    long number = value == Word.NONE ? Word.NIL : Conversions.toNumber(context.vm(), value);
    if (number == Word.NIL) {
      throw wrongType(context, index, "number", value);
    }
    return number;
  }

  public static long integer(LuaContext context, int index, long value) {
    long number = number(context, index, value);
    if (!Conversions.isIntegral(number)) {
      throw badArgument(context, index, "number has no integer representation");
    }
    return Conversions.toInteger(number);
  }

  /** A string, converted from a number if need be. */
  public static long string(LuaContext context, int index, long value) {
    if (value == Word.NONE || !Concatenation.accepts(value)) {
      throw wrongType(context, index, "string", value);
    }
    return Values.isString(value) ? value : Concatenation.ofNumber(context.vm(), value);
  }

  public static long ofType(LuaContext context, int index, LuaType type, long value) {
    if (value == Word.NONE || LuaType.of(value) != type) {
      throw wrongType(context, index, type.text(), value);
    }
    return value;
  }

  public static long any(LuaContext context, int index, long value) {
    if (value == Word.NONE) {
      throw badArgument(context, index, "value expected");
    }
    return value;
  }
}
