package dev.perigee.lua.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds an installed JDK that can run Perigee: at {@code JAVA_HOME}, on {@code PATH}, beside the
 * running one, then in the usual folders. A JDK is judged by its {@code release} file, which is far
 * cheaper than starting it.
 */
final class JdkFinder {
  static final int REQUIRED_VERSION = 25;

  private static final String VERSION_KEY = "JAVA_VERSION=\"";
  private static final String LAUNCHER = File.separatorChar == '/' ? "bin/java" : "bin/java.exe";

  /** Where the home lies inside an installation: plain, a macOS bundle, Homebrew's two forms. */
  private static final String[] LAYOUTS = {
    "", "Contents/Home", "libexec", "libexec/openjdk.jdk/Contents/Home"
  };

  private final Map<String, String> environment;
  private final File runningJdk;
  private final File userHome;
  private final File systemRoot;

  JdkFinder(Map<String, String> environment, File runningJdk, File userHome, File systemRoot) {
    this.environment = environment;
    this.runningJdk = runningJdk;
    this.userHome = userHome;
    this.systemRoot = systemRoot;
  }

  static JdkFinder forThisProcess() {
    Map<String, String> environment = System.getenv();
    return new JdkFinder(
        environment,
        new File(System.getProperty("java.home")),
        new File(environment.getOrDefault("HOME", System.getProperty("user.home"))),
        new File("/"));
  }

  /** Judges a version such as {@code 1.8.0_452}, {@code 25-ea} or {@code 25.0.3}. */
  static boolean isNewEnough(String version) {
    int feature = 0;
    for (int i = 0; i < version.length() && Character.isDigit(version.charAt(i)); i++) {
      feature = feature * 10 + Character.digit(version.charAt(i), 10);
    }
    return feature >= REQUIRED_VERSION;
  }

  /** Returns the {@code java} program of the first JDK that is new enough, or null. */
  @Nullable File findJava() {
    File java = firstUsable(namedByEnvironment());
    if (java == null) {
      java = firstUsable(childrenOf(runningJdk.getParentFile()));
    }
    return java != null ? java : firstUsable(inUsualFolders());
  }

  private List<File> namedByEnvironment() {
    List<File> installations = new ArrayList<>();
    String javaHome = environment.getOrDefault("JAVA_HOME", "");
    if (!javaHome.isEmpty()) {
      installations.add(new File(javaHome));
    }
    for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator)) {
      try {
        File bin = new File(folder, "java").getCanonicalFile().getParentFile();
        if (bin != null && bin.getParentFile() != null) {
          installations.add(bin.getParentFile());
        }
      } catch (IOException expected) {
        // A path that cannot be resolved leads to no JDK.
      }
    }
    return installations;
  }

  private List<File> inUsualFolders() {
    List<File> installations = new ArrayList<>();
    try {
      for (String line : readLines(JdkFinder.class.getResourceAsStream("jdk-folders.txt"))) {
        if (!line.startsWith("#")) {
          File base = line.startsWith("~") ? userHome : systemRoot;
          installations.addAll(childrenOf(new File(base, line.substring(1))));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return installations;
  }

  private static List<File> childrenOf(@Nullable File folder) {
    File[] children = folder == null ? null : folder.listFiles();
    if (children == null) {
      return new ArrayList<>();
    }
    Arrays.sort(children);
    return Arrays.asList(children);
  }

  private static @Nullable File firstUsable(List<File> installations) {
    for (File installation : installations) {
      for (String layout : LAYOUTS) {
        File home = new File(installation, layout);
        File java = new File(home, LAUNCHER);
        if (java.canExecute() && isNewEnough(versionOf(home))) {
          return java;
        }
      }
    }
    return null;
  }

  private static String versionOf(File home) {
    try {
      for (String line : readLines(new FileInputStream(new File(home, "release")))) {
        if (line.startsWith(VERSION_KEY)) {
          return line.substring(VERSION_KEY.length());
        }
      }
      return "";
    } catch (IOException unreadable) {
      return "";
    }
  }

  private static List<String> readLines(InputStream input) throws IOException {
    List<String> lines = new ArrayList<>();
    try (BufferedReader reader = new BufferedReader(new InputStreamReader(input, ISO_8859_1))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        lines.add(line);
      }
    }
    return lines;
  }
}
