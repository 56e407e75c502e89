package dev.perigee.lua.fuzz;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One process of the real Lua 5.4, which runs program after program. */
final class ReferenceLua implements AutoCloseable {
  private final Process process;
  private final Writer programs;
  private final BufferedReader logs;

  private ReferenceLua(String command) throws IOException {
    process =
        new ProcessBuilder(command, "-E", "-e" + Resources.read("reference.lua"))
            .redirectErrorStream(true)
            .start();
    programs = process.outputWriter(StandardCharsets.ISO_8859_1);
    logs = process.inputReader(StandardCharsets.ISO_8859_1);
  }

  /** The one that {@code PERIGEE_REFERENCE_LUA} names, or else one on the path, or else null. */
  static @Nullable ReferenceLua find() {
    String named = System.getenv("PERIGEE_REFERENCE_LUA");
    if (named != null) {
      ReferenceLua lua = start(named);
      if (lua == null) {
        throw new IllegalStateException(named + " is not Lua 5.4");
      }
      return lua;
    }
    ReferenceLua versioned = start("lua5.4");
    return versioned != null ? versioned : start("lua");
  }

  private static @Nullable ReferenceLua start(String command) {
    try {
      ReferenceLua lua = new ReferenceLua(command);
      if ("Lua 5.4".equals(lua.logs.readLine())) {
        return lua;
      }
      lua.close();
      return null;
    } catch (IOException e) {
      return null;
    }
  }

  List<String> run(String source) {
    try {
      programs.write(source.length() + "\n" + source);
      programs.flush();
      List<String> log = new ArrayList<>();
      for (int count = Integer.parseInt(nextLine()); count > 0; count--) {
        log.add(nextLine());
      }
      return log;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String nextLine() throws IOException {
    String line = logs.readLine();
    if (line == null) {
      throw new EOFException("the real Lua has ended");
    }
    return line;
  }

  @Override
  public void close() {
    process.destroy();
  }
}
