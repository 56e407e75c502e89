package dev.perigee.lua.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/perigee in a checkout of its own, where mvn and java are scripts that keep a log. */
@DisabledOnOs(OS.WINDOWS)
class LauncherScriptTest {
  private static final String MAVEN = "echo build >>\"$LOG\"; cat; echo noise; : >\"$JAR\"";
  private static final String JAVA =
      """
      case "$*" in
        *AOTMode=record*) echo train >>"$LOG"; echo noise >&2; exit "$TRAINING_STATUS";;
        *AOTMode=create*) for a do case $a in -XX:AOTCache=*) : >"${a#*=}";; esac; done; exit;;
        *AOTCache=*) echo cached run >>"$LOG";;
        *) echo plain run >>"$LOG";;
      esac
      while [ "$1" != -jar ]; do shift; done
      shift 2; printf '[%s]' "$@"; cat; exit 3
      """;

  private final Path folder;
  private final Path checkout;
  private int trainingStatus;

  LauncherScriptTest(@TempDir Path folder) throws IOException {
    this.folder = folder;
    checkout = folder.resolve("a checkout");
    script(checkout.resolve("bin/perigee"), Files.readString(Path.of("../bin/perigee")));
    script(folder.resolve("tools/mvn"), MAVEN);
    script(folder.resolve("jdk/bin/java"), JAVA);
    Files.writeString(folder.resolve("jdk/release"), "JAVA_VERSION=\"25.0.3\"\n");
    Files.writeString(checkout.resolve("pom.xml"), "");
    Files.createSymbolicLink(folder.resolve("tools/lua"), Path.of("../a checkout/bin/perigee"));
  }

  @Test
  void buildsAndTrainsOnlyWhenASourceIsNewer() throws Exception {
    assertEquals(List.of("build", "train", "cached run"), runQuietly());
    assertEquals(List.of("cached run"), runQuietly());

    for (String product : List.of("lang.jar", "target/launcher/trained-with")) {
      Files.setLastModifiedTime(checkout.resolve(product), FileTime.fromMillis(0));
    }
    Files.setLastModifiedTime(folder.resolve("jdk/release"), FileTime.fromMillis(0));
    assertEquals(List.of("build", "train", "cached run"), runQuietly());
  }

  @Test
  void runsWithoutACacheIfTrainingFails() throws Exception {
    trainingStatus = 1;
    assertEquals(List.of("build", "train", "plain run"), runQuietly());
    assertEquals(List.of("plain run"), runQuietly());
  }

  @Test
  void showsWhyABuildFailed() throws Exception {
    script(folder.resolve("tools/mvn"), "echo cannot find symbol; exit 1");
    Process process = start();
    assertEquals("cannot find symbol\nperigee: building lang.jar failed.\n", outputOf(process));
    assertEquals(1, process.waitFor());
  }

  /** Checks that only the program reads and writes, and returns what the tools logged. */
  private List<String> runQuietly() throws IOException, InterruptedException {
    Path log = Files.writeString(folder.resolve("log"), "");
    Process process = start();
    assertEquals("[a b][][*]input", outputOf(process));
    assertEquals(3, process.waitFor());
    return Files.readAllLines(log);
  }

  private Process start() throws IOException {
    ProcessBuilder command = new ProcessBuilder(HandOver.SHELL, "tools/lua", "a b", "", "*");
    command.environment().put("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
    command.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    command.environment().put("JAR", checkout.resolve("lang.jar").toString());
    command.environment().put("LOG", folder.resolve("log").toString());
    command.environment().put("TRAINING_STATUS", Integer.toString(trainingStatus));
    command.redirectInput(Files.writeString(folder.resolve("input"), "input").toFile());
    return command.directory(folder.toFile()).redirectErrorStream(true).start();
  }

  private static String outputOf(Process process) throws IOException {
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  private static void script(Path path, String text) throws IOException {
    Files.createDirectories(path.getParent());
    assertTrue(Files.writeString(path, "#!/bin/sh\n" + text).toFile().setExecutable(true));
  }
}
