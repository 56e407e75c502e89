package dev.perigee.lua.polyglot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Engine;

/**
 * Makes and closes ten thousand contexts, and prints resident kilobytes after each thousand. Every
 * one fills some heap, and every hundredth compiles code.
 */
public final class ResidentMemory {
  private static final String SCRIPT =
      """
      local t = {("x"):rep(2e5), coroutine.create(print), ...}
      for i = 1, 200 do t[i] = {i} end
      return #t
      """;

  private ResidentMemory() {}

  public static void main(String[] arguments) throws IOException {
    try (Engine engine = Engine.create("lua")) {
      for (int i = 1; i <= 10_000; i++) {
        String jit = i % 100 == 0 ? "eager" : "on";
        try (Context lua =
            Context.newBuilder("lua").engine(engine).option("lua.Jit", jit).build()) {
          lua.parse("lua", SCRIPT).execute(new byte[10_000]);
        }
        if (i % 1000 == 0) {
          System.out.println(residentKilobytes());
        }
      }
    }
  }

  private static String residentKilobytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .findFirst()
        .orElseThrow()
        .replaceAll("\\D", "");
  }
}
