package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.api.source.SourceSection;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.lua.bytecode.Names;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.ArrayList;
import java.util.List;

/**
 * A level of a Lua stack, for a polyglot stack trace. Truffle records only the call targets that an
 * exception passes, and Lua's calls use none; so an error is thrown through one of these per level.
 */
final class LuaFrame extends RootNode {
  private static final int MAX_LEVELS = 32;

  private final String name;
  private final SourceSection line;

  private LuaFrame(LuaLanguage language, String name, SourceSection line) {
    super(language);
    this.name = name;
    this.line = line;
  }

  /** The running coroutine's Lua functions, innermost first. */
  static List<LuaFrame> capture(LuaContext context, LuaLanguage language) {
    List<LuaFrame> frames = new ArrayList<>();
    FrameCursor cursor = Levels.at(context.coroutines().running(), 0);
    while (cursor != null && frames.size() < MAX_LEVELS && Levels.next(cursor)) {
      if (cursor.function() instanceof ScriptFunction function && !function.isBuiltin()) {
        Source source = language.sources().of(function.prototype());
        SourceSection line = Sources.line(source, function.line(cursor.pc()));
        frames.add(new LuaFrame(language, Utf8.decode(nameOf(context, cursor, function)), line));
      }
    }
    return frames;
  }

  private static String nameOf(LuaContext context, FrameCursor cursor, ScriptFunction function) {
    Names.Name calledAs = Levels.calledAs(cursor);
    String name = calledAs != null ? calledAs.name() : Levels.globalName(context, cursor);
    if (name != null) {
      return name;
    }
    return function.prototype().firstLine() == 0 ? "main chunk" : "<" + function.name() + ">";
  }

  /** Throws from within the frames, or returns the exception if there are none. */
  static RuntimeException throwThrough(List<LuaFrame> frames, RuntimeException exception) {
    if (!frames.isEmpty()) {
      frames.getLast().getCallTarget().call(frames, frames.size() - 1, exception);
    }
    return exception;
  }

  @Override
  public Object execute(VirtualFrame frame) {
    Object[] arguments = frame.getArguments();
    int inner = (Integer) arguments[1] - 1;
    RootNode callee = inner < 0 ? new Thrower() : (RootNode) ((List<?>) arguments[0]).get(inner);
    return callee.getCallTarget().call(this, arguments[0], inner, arguments[2]);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public SourceSection getSourceSection() {
    return line;
  }

  @Override
  protected boolean isInstrumentable() {
    return false;
  }

  /** A frame's location is that of its call, so the innermost one has to make a call too. */
  private static final class Thrower extends RootNode {
    Thrower() {
      super(null);
    }

    @Override
    public Object execute(VirtualFrame frame) {
      throw (RuntimeException) frame.getArguments()[2];
    }

    @Override
    public boolean isInternal() {
      return true;
    }
  }
}
