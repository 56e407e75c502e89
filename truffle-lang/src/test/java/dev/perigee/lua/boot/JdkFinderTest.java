package dev.perigee.lua.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class JdkFinderTest {
  private final Path root;
  private final Map<String, String> environment = new HashMap<>();

  JdkFinderTest(@TempDir Path root) throws IOException {
    this.root = root.toRealPath();
  }

  @ParameterizedTest
  @CsvSource({
    "1.8, false",
    "1.8.0_452, false",
    "9, false",
    "24.0.2, false",
    "'', false",
    "25, true",
    "25-ea, true",
    "25.0.3, true",
    "100, true"
  })
  void judgesVersions(String version, boolean newEnough) {
    assertEquals(newEnough, JdkFinder.isNewEnough(version));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "usr/lib/jvm/java-25-openjdk",
        "opt/jdk 25",
        "Library/Java/JavaVirtualMachines/temurin-25.jdk/Contents/Home",
        "opt/homebrew/opt/openjdk/libexec/openjdk.jdk/Contents/Home",
        "home/me/.sdkman/candidates/java/25.0.3-tem",
        "home/me/.jdks/openjdk-25",
        "home/me/jdk-25",
        "unusual/beside-the-running-one"
      })
  void findsAJdkInAUsualPlace(String home) throws IOException {
    install("usr/lib/jvm/java-17-openjdk", "17.0.15");
    assertEquals(install(home, "25.0.3"), find());
  }

  @Test
  void prefersJavaHomeThenPath() throws IOException {
    install("usr/lib/jvm/usual", "25");
    File onPath = install("elsewhere/linked", "25");
    Path links = Files.createDirectories(root.resolve("usr/bin"));
    Files.createSymbolicLink(links.resolve("java"), onPath.toPath());
    environment.put("PATH", install("elsewhere/old", "21").getParent() + "::/missing:" + links);
    assertEquals(onPath, find());

    File chosen = install("elsewhere/chosen", "26");
    environment.put("JAVA_HOME", root.resolve("elsewhere/chosen").toString());
    assertEquals(chosen, find());
  }

  @Test
  void passesOverOldAndBrokenInstallations() throws IOException {
    install("elsewhere/old", "1.8.0_452");
    environment.put("JAVA_HOME", root.resolve("elsewhere/old").toString());
    Files.delete(install("opt/a-without-program", "25").toPath());
    install("opt/b-without-release", "25");
    Files.delete(root.resolve("opt/b-without-release/release"));
    assertNull(find());

    assertEquals(install("opt/c-whole", "25"), find());
  }

  private File install(String home, String version) throws IOException {
    Path bin = Files.createDirectories(root.resolve(home).resolve("bin"));
    Files.writeString(
        bin.resolveSibling("release"),
        "JAVA_VERSION_DATE=\"2026-01-20\"\nJAVA_VERSION=\"" + version + "\"\n");
    File java = Files.createFile(bin.resolve("java")).toFile();
    assertTrue(java.setExecutable(true));
    return java;
  }

  private @Nullable File find() {
    File running = root.resolve("unusual/running").toFile();
    return new JdkFinder(environment, running, root.resolve("home/me").toFile(), root.toFile())
        .findJava();
  }
}
