package dev.perigee.lua.lib.debug;

import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.lua.bytecode.Names;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.LuaContext;

/** The text of a stack traceback. Only the two ends of a deep stack are shown. */
public final class Traceback {
  private static final int TOP_LEVELS = 10;
  private static final int BOTTOM_LEVELS = 11;

  private Traceback() {}

  /** The levels of a coroutine from {@code level} down, one byte in each char. It runs no Lua. */
  public static String of(LuaContext context, Coroutine coroutine, long level) {
    StringBuilder text = new StringBuilder("stack traceback:");
    FrameCursor frame = Levels.at(coroutine, level);
    if (frame == null) {
      return text.toString();
    }
    int count = 1;
    for (FrameCursor below = frame.copy(); Levels.next(below); ) {
      count++;
    }
    // Lua's count leaves out the level whose line the ellipsis takes.
    int skipped = count - TOP_LEVELS - BOTTOM_LEVELS - 1;
    for (int i = 0; i < count; i++, Levels.next(frame)) {
      if (skipped <= 0 || i < TOP_LEVELS || i >= count - BOTTOM_LEVELS) {
        appendLevel(text, context, frame);
      } else if (i == TOP_LEVELS) {
        text.append("\n\t...\t(skipping ").append(skipped).append(" levels)");
      }
    }
    return text.toString();
  }

  private static void appendLevel(StringBuilder text, LuaContext context, FrameCursor frame) {
    FunctionView function = new FunctionView(Levels.function(frame));
    text.append("\n\t").append(function.shortSource());
    if (function.line(frame.pc()) > 0) {
      text.append(':').append(function.line(frame.pc()));
    }
    text.append(": in ").append(describe(context, frame, function));
    if (frame.isTailCalled()) {
      text.append("\n\t(...tail calls...)");
    }
  }

  private static String describe(LuaContext context, FrameCursor frame, FunctionView function) {
    String global = Levels.globalName(context, frame);
    if (global != null) {
      return "function '" + global + "'";
    }
    Names.Name name = Levels.calledAs(frame);
    if (name != null) {
      return name.kind() + " '" + name.name() + "'";
    }
    return switch (function.what()) {
      case "main" -> "main chunk";
      case "C" -> "?";
      default -> "function <" + function.shortSource() + ":" + function.firstLine() + ">";
    };
  }
}
