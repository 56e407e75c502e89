package dev.perigee.lua.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs this process's command line again in another JVM. Java cannot {@code exec}, so this one
 * stays as the parent: the child shares its streams, gets its signals and gives it its exit code.
 */
final class HandOver {
  static final String SHELL = "/bin/sh";

  private static final String HANDED_OVER = "perigee.handedOver";
  private static final String DESCRIPTORS = "/dev/fd/";

  /** Undoes {@link #escape} on each argument. The dot guards newlines at the end. */
  private static final String UNESCAPE_AND_EXEC =
      "for word do\n"
          + "  case $word in *\\\\*) word=$(printf %b. \"$word\"); word=${word%.};; esac\n"
          + "  set -- \"$@\" \"$word\"; shift\n"
          + "done\n"
          + "exec \"$@\"";

  private HandOver() {}

  /** Whether this process is the child of a hand-over. */
  static boolean hasHappened() {
    return Boolean.getBoolean(HANDED_OVER);
  }

  /** Runs {@code java}, with more options, to its end and returns its exit code. */
  static int run(File java, List<String> options, String[] arguments)
      throws IOException, InterruptedException {
    // The options suited the old JVM; one that has been removed since must not stop the new one.
    List<byte[]> words =
        CommandLine.encode(
            Arrays.asList(
                java.getPath(), "-XX:+IgnoreUnrecognizedVMOptions", "-D" + HANDED_OVER + "=true"));
    words.addAll(CommandLine.encode(options));
    for (byte[] word : CommandLine.afterProgramName(arguments)) {
      words.add(reachableFromChild(word));
    }
    boolean hasShell = new File(SHELL).canExecute();
    List<String> command = hasShell && !isAscii(words) ? throughShell(words) : decode(words);
    Process child = new ProcessBuilder(command).inheritIO().start();
    if (!hasShell) {
      return child.waitFor();
    }
    try (SignalRelay relay = SignalRelay.to(child)) {
      relay.forwardSignals();
      return child.waitFor();
    } finally {
      child.destroyForcibly();
    }
  }

  /**
   * Java closes all but the standard streams in a child, so the {@code /dev/fd/63} that a shell
   * passes for {@code <(command)} has to be opened through the parent.
   */
  private static byte[] reachableFromChild(byte[] word) throws IOException {
    String text = new String(word, ISO_8859_1);
    if (!text.startsWith(DESCRIPTORS)) {
      return word;
    }
    File process = new File("/proc/self").getCanonicalFile();
    File descriptor = new File(process, "fd/" + text.substring(DESCRIPTORS.length()));
    return descriptor.exists() ? descriptor.getPath().getBytes(ISO_8859_1) : word;
  }

  private static boolean isAscii(List<byte[]> words) {
    for (byte[] word : words) {
      for (byte b : word) {
        if (b < 0) {
          return false;
        }
      }
    }
    return true;
  }

  private static List<String> decode(List<byte[]> words) {
    List<String> command = new ArrayList<>();
    for (byte[] word : words) {
      command.add(new String(word, CommandLine.encoding()));
    }
    return command;
  }

  /** Java passes on only what the locale can encode, but a shell can make any byte from ASCII. */
  private static List<String> throughShell(List<byte[]> words) {
    List<String> command = new ArrayList<>(Arrays.asList(SHELL, "-c", UNESCAPE_AND_EXEC, "sh"));
    for (byte[] word : words) {
      command.add(escape(word));
    }
    return command;
  }

  private static String escape(byte[] word) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : word) {
      if (b < 0 || b == '\\') {
        escaped.append("\\0").append(Integer.toOctalString(b & 0xff));
      } else {
        escaped.append((char) b);
      }
    }
    return escaped.toString();
  }
}
