package dev.perigee.lua.cli;

import dev.perigee.lua.host.ProcessHost;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Lets HotSpot's optimizer have only the processor time that is left over. On few cores it would
 * otherwise hold up the program and Perigee's compiler, for code that they soon stop using.
 */
final class OptimizerPriority {
  private static final byte[] THREAD_NAME = "C2 Compiler".getBytes(StandardCharsets.US_ASCII);

  /** Not the lowest, since a safepoint may have to wait for the thread. */
  private static final int NICENESS = 10;

  private OptimizerPriority() {}

  static void lower() {
    File[] threads = new File("/proc/self/task").listFiles();
    for (File thread : threads == null ? new File[0] : threads) {
      try (InputStream name = new FileInputStream(new File(thread, "comm"))) {
        if (Arrays.equals(name.readNBytes(THREAD_NAME.length), THREAD_NAME)) {
          ProcessHost.setNiceness(Integer.parseInt(thread.getName()), NICENESS);
        }
      } catch (IOException expected) {
        // The thread has ended.
      }
    }
  }
}
