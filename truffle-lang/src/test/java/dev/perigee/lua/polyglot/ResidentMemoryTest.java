package dev.perigee.lua.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ResidentMemoryTest {
  /** A leak of one page in each of the last 7,000 contexts would exceed this. */
  private static final long TOLERATED_KILOBYTES = 24 << 10;

  /** In a JVM of its own with a fixed heap, where HotSpot's optimizer adds no noise. */
  @Test
  @Timeout(900)
  @EnabledOnOs(OS.LINUX)
  void tenThousandContextsLeaveItFlat() throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-Xms96m",
                "-Xmx96m",
                "-XX:+AlwaysPreTouch",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dpolyglot.engine.WarnInterpreterOnly=false",
                "-cp",
                System.getProperty("java.class.path"),
                ResidentMemory.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      List<String> lines = process.inputReader().readAllLines();
      assertEquals(0, process.waitFor(), lines.toString());
      long growth = Long.parseLong(lines.get(9)) - Long.parseLong(lines.get(2));
      assertTrue(growth < TOLERATED_KILOBYTES, lines.toString());
    } finally {
      process.destroy();
    }
  }
}
