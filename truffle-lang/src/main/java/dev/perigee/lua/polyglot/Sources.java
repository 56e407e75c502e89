package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.api.source.SourceSection;
import dev.perigee.lua.bytecode.ChunkName;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.host.Utf8;
import java.util.Map;
import java.util.WeakHashMap;

/** Which source each function came from, for the locations of errors. All threads share it. */
final class Sources {
  /** Prototypes are equal by content, so each is known here by its own array of lines. */
  private final Map<int[], Source> byLines = new WeakHashMap<>();

  synchronized void add(Prototype code, Source source) {
    byLines.put(code.lines(), source);
    for (Prototype child : code.children()) {
      add(child, source);
    }
  }

  /** For a chunk that Lua itself has loaded, it has only a name. */
  synchronized Source of(Prototype code) {
    Source source = byLines.get(code.lines());
    if (source != null) {
      return source;
    }
    String name = Utf8.decode(ChunkName.shorten(code.source()));
    return Source.newBuilder(LuaLanguage.ID, "", name).content(Source.CONTENT_NONE).build();
  }

  static SourceSection line(Source source, int line) {
    if (line <= 0 || source.hasCharacters() && source.getLength() == 0) {
      return source.createUnavailableSection();
    }
    return source.hasCharacters()
        ? source.createSection(Math.min(line, source.getLineCount()))
        : source.createSection(line, -1, line, -1);
  }
}
