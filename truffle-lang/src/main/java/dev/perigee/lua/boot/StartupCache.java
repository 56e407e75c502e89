package dev.perigee.lua.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;

/**
 * The JDK ahead-of-time cache that the build leaves near the jar. Only a command line can name such
 * a cache, so using it means handing over to a new JVM, which soon repays its cost.
 */
final class StartupCache {
  /** Written by {@code bin/perigee}: the JDK that made the cache, then the options that use it. */
  private static final String STAMP = "target/launcher/trained-with";

  private static final String[] OPTION_VARIABLES = {
    "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"
  };

  private StartupCache() {}

  /** The options for a JVM of this JDK; none if there is no cache for it, or it is not wanted. */
  static List<String> optionsFor(File java, String[] arguments) {
    if (HandOver.hasHappened()) {
      return Collections.emptyList();
    }
    try {
      File jar = new File(System.getProperty("java.class.path")).getCanonicalFile();
      File stamp = new File(jar.getParentFile(), STAMP);
      if (stamp.lastModified() < jar.lastModified() || !hasDefaultOptions(arguments)) {
        return Collections.emptyList();
      }
      List<String> lines = Files.readAllLines(stamp.toPath(), UTF_8);
      // Options can run any code, so they must come from whoever owns the jar.
      boolean usable =
          lines.size() > 1
              && new File(lines.get(0), "bin/java")
                  .getCanonicalFile()
                  .equals(java.getCanonicalFile())
              && Files.getOwner(stamp.toPath()).equals(Files.getOwner(jar.toPath()));
      return usable ? lines.subList(1, lines.size()) : Collections.<String>emptyList();
    } catch (IOException unreadable) {
      return Collections.emptyList();
    }
  }

  /** Whoever tunes or instruments the JVM gets just the one that they asked for. */
  private static boolean hasDefaultOptions(String[] arguments) {
    for (String variable : OPTION_VARIABLES) {
      if (System.getenv(variable) != null) {
        return false;
      }
    }
    return CommandLine.isPlainJarCommand(arguments);
  }
}
