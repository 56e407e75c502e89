package dev.perigee.jit.code;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Names machine code for Linux perf, which looks for a list of ranges in {@code /tmp}. */
public final class PerfMap implements CodeListener {
  private final OutputStream out;
  private final boolean byLine;

  /** With {@code byLine}, each source line of a function is a symbol of its own. */
  public PerfMap(OutputStream out, boolean byLine) {
    this.out = out;
    this.byLine = byLine;
  }

  /** Starts the file of this process anew. It never writes through a link that someone left. */
  public static OutputStream createFile() throws IOException {
    Path path = Path.of("/tmp", "perf-" + ProcessHandle.current().pid() + ".map");
    Files.deleteIfExists(path);
    return Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
  }

  @Override
  public void onStub(String name, long start, int size) {
    write(entry(start, size, "stub " + name));
  }

  @Override
  public void onCode(MachineCode code) {
    LineTable lines = code.lines();
    if (lines.size() == 0) {
      write(entry(code.entry(), code.size(), "helper " + code.name()));
    } else if (byLine) {
      StringBuilder text = new StringBuilder();
      for (int range = 0; range < lines.size(); range++) {
        int start = lines.start(range);
        int end = range + 1 < lines.size() ? lines.start(range + 1) : code.size();
        String name = "jit " + code.name() + " | " + lines.point(range);
        text.append(entry(code.entry() + start, end - start, name));
      }
      write(text.toString());
    } else {
      write(entry(code.entry(), code.size(), "jit " + code.name()));
    }
  }

  private static String entry(long start, int size, String name) {
    // Folders would push what tells symbols apart out of perf's column.
    String oneLine = name.replaceAll("[^ ]*/", "").replace('\n', ' ').replace('\r', ' ');
    return Long.toHexString(start) + " " + Integer.toHexString(size) + " " + oneLine + "\n";
  }

  private synchronized void write(String text) {
    try {
      out.write(text.getBytes(StandardCharsets.ISO_8859_1));
    } catch (IOException expected) {
      // A full disk costs the profile its names; the program goes on.
    }
  }
}
