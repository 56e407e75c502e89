package dev.perigee.lua.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each NAME.lua in every mode, and compares what it prints with NAME.out. A script is named by
 * its path from this module's folder. The property {@code scripts} keeps only the paths that
 * contain its value.
 */
class ScriptsTest {
  private static final List<String> MODES =
      List.of(
          "--jit=off",
          "--jit=on --jit-strict",
          "--jit=eager --jit-strict",
          "--jit=eager --jit-strict --gc-stress --gc-verify");

  @TestFactory
  Stream<DynamicNode> scripts() throws IOException {
    return testsIn(Path.of("src/test/resources/scripts"));
  }

  @TestFactory
  Stream<DynamicNode> examples() throws IOException {
    return testsIn(Path.of("../examples"));
  }

  private static Stream<DynamicNode> testsIn(Path folder) throws IOException {
    List<String> scripts;
    try (Stream<Path> files = Files.walk(folder)) {
      scripts = files.map(Path::toString).filter(name -> name.endsWith(".lua")).sorted().toList();
    }
    assertFalse(scripts.isEmpty(), "no scripts in " + folder);
    return scripts.stream()
        .filter(script -> script.contains(System.getProperty("scripts", "")))
        .map(
            script ->
                DynamicContainer.dynamicContainer(
                    script,
                    MODES.stream()
                        .map(mode -> DynamicTest.dynamicTest(mode, () -> check(script, mode)))));
  }

  private static void check(String script, String mode) throws IOException {
    List<String> words = new ArrayList<>(List.of(mode.split(" ")));
    words.addAll(List.of("-E", script));
    Run run = Run.of(words);
    Path expected = Path.of(script.substring(0, script.lastIndexOf('.')) + ".out");
    String command = String.join(" ", words);
    assertEquals(0, run.status(), command + "\n" + run.errors());
    assertEquals(Files.readString(expected, StandardCharsets.ISO_8859_1), run.output(), command);
  }
}
