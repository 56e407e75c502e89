package dev.perigee.lua.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LangJarIT {
  private static final Path JAR = Path.of(System.getProperty("perigee.jar"));

  @Test
  void java8CanLoadTheBootClasses() throws IOException {
    try (JarFile jar = new JarFile(JAR.toFile())) {
      assertEquals(
          Boot.class.getName(),
          jar.getManifest().getMainAttributes().get(Attributes.Name.MAIN_CLASS));
      List<JarEntry> classes =
          jar.stream()
              .filter(entry -> entry.getName().matches("dev/perigee/lua/boot/[A-Z].*"))
              .toList();
      assertFalse(classes.isEmpty());
      for (JarEntry entry : classes) {
        try (InputStream input = jar.getInputStream(entry)) {
          int version = ClassFile.of().parse(input.readAllBytes()).majorVersion();
          assertEquals(ClassFile.JAVA_8_VERSION, version, entry.getName());
        }
      }
    }
  }

  @Test
  void truffleAndNativeAccessWorkWithoutFlagsOrWarnings(@TempDir Path folder) throws Exception {
    String java = System.getProperty("java.home") + "/bin/java";
    ProcessBuilder command = new ProcessBuilder(java, "-jar", probeJar(folder).toString());
    command.environment().clear();
    Process process = command.redirectErrorStream(true).start();
    assertEquals(List.of("1", "2", "3"), process.inputReader().lines().toList());
    assertEquals(0, process.waitFor());
  }

  /** A jar with the manifest of lang.jar, which runs the probe with lang.jar's classes alone. */
  private static Path probeJar(Path folder) throws IOException {
    Manifest manifest;
    try (JarFile jar = new JarFile(JAR.toFile())) {
      manifest = jar.getManifest();
    }
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, TruffleProbe.class.getName());
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, JAR.toUri().toString());
    String probe = TruffleProbe.class.getName().replace('.', '/') + ".class";
    Path path = folder.resolve("probe.jar");
    try (OutputStream file = Files.newOutputStream(path);
        JarOutputStream jar = new JarOutputStream(file, manifest);
        InputStream bytes = TruffleProbe.class.getResourceAsStream("/" + probe)) {
      jar.putNextEntry(new JarEntry(probe));
      bytes.transferTo(jar);
    }
    return path;
  }
}
