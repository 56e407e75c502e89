package dev.perigee.lua.inspect;

import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.lua.bytecode.ChunkName;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of the chunks that a context has loaded. Any thread may ask. */
final class Sources {
  static final long MAX_BYTES = 32 << 20;

  /** What a chunk costs besides its text, so that loading in a loop reaches the limit too. */
  private static final int BYTES_PER_CHUNK = 1024;

  private static final int MAX_UNKNOWN_CHUNKS = 1000;
  private static final Pattern DECLARED = Pattern.compile("\\bfunction\\s+([\\w.:]+)");
  private static final Pattern ASSIGNED = Pattern.compile("\\b([\\w.]+)\\s*=\\s*function\\b");

  private final Map<Prototype, Chunk> chunks = new IdentityHashMap<>();
  private final Map<List<String>, Chunk> byNameAndText = new HashMap<>();
  private final Map<String, Chunk> unknown = new HashMap<>();
  private final LibraryNames libraries;
  private long bytes;

  Sources(LibraryNames libraries) {
    this.libraries = libraries;
  }

  synchronized void add(Prototype main, byte[] source) {
    if (bytes + source.length <= MAX_BYTES) {
      bytes += source.length + BYTES_PER_CHUNK;
      String name = ChunkName.shorten(main.source());
      String text = new String(source, StandardCharsets.ISO_8859_1);
      Chunk fresh = new Chunk(count(), name, text);
      register(main, byNameAndText.computeIfAbsent(List.of(name, text), _ -> fresh));
    }
  }

  private void register(Prototype function, Chunk chunk) {
    chunks.put(function, chunk);
    for (Prototype child : function.children()) {
      register(child, chunk);
    }
  }

  synchronized Line line(Prototype function, int number) {
    Chunk chunk = chunks.get(function);
    if (chunk == null) {
      String own = ChunkName.shorten(function.source());
      boolean hasRoom = unknown.size() < MAX_UNKNOWN_CHUNKS || unknown.containsKey(own);
      int index = count();
      chunk = unknown.computeIfAbsent(hasRoom ? own : "others", name -> new Chunk(index, name, ""));
    }
    return new Line(chunk, Math.max(0, number));
  }

  /** The line of the user's that a point is on, or was inlined into. */
  @Nullable Line lineOf(@Nullable SourcePoint point) {
    SourcePoint own = point == null ? null : point.inSource();
    if (own == null || !(own.function() instanceof ScriptFunction script)) {
      return null;
    }
    // The sampler may pair one frame's function with another's instruction.
    boolean valid = own.pc() >= 0 && own.pc() < script.prototype().code().size();
    if (!valid) {
      return null;
    }
    // A main chunk is entered at line 0.
    int number = script.line(own.pc());
    return line(script.prototype(), number == 0 ? 1 : number);
  }

  /** Lua's functions have no names, so this takes the one on the line that defines it. */
  Definition define(SourcePoint.Unit function) {
    if (!function.hasSource() || !(function instanceof ScriptFunction script)) {
      return new Definition(libraries.of((LuaFunction) function), null);
    }
    int first = script.prototype().firstLine();
    Line line = line(script.prototype(), Math.max(1, first));
    if (first == 0) {
      return new Definition("main chunk", line);
    }
    Matcher declared = DECLARED.matcher(line.text());
    Matcher assigned = ASSIGNED.matcher(line.text());
    String name = declared.find() ? declared.group(1) : assigned.find() ? assigned.group(1) : null;
    return new Definition(name == null ? "function" : name, line);
  }

  private int count() {
    return byNameAndText.size() + unknown.size();
  }
}
