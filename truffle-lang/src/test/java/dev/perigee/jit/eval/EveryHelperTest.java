package dev.perigee.jit.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.x86.X86Backend;
import dev.perigee.lua.heap.Tables;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Compiles each helper of the language, whether or not any program has reached it. It lies in the
 * evaluator's package because helpers are otherwise compiled only on demand.
 */
class EveryHelperTest {
  @Test
  void noHelperBailsOut() throws IOException, URISyntaxException, ClassNotFoundException {
    Emitter caller =
        new Emitter(new Graph("caller", null), Objects.requireNonNull(X86Backend.forHost()));
    List<JavaMethod> helpers = helpers();
    List<String> failures = new ArrayList<>();
    for (JavaMethod helper : helpers) {
      try {
        assertNotEquals(0, HelperRoutine.of(helper, false, caller).address());
      } catch (RuntimeException e) {
        failures.add(helper + ": " + e);
      }
    }

    assertEquals(List.of(), failures);
    assertTrue(helpers.size() > 50, helpers::toString);
  }

  private static List<JavaMethod> helpers()
      throws IOException, URISyntaxException, ClassNotFoundException {
    java.nio.file.Path classes =
        java.nio.file.Path.of(
            Tables.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<JavaMethod> helpers = new ArrayList<>();
    try (Stream<java.nio.file.Path> files = Files.walk(classes)) {
      for (var file : files.filter(path -> path.toString().endsWith(".class")).sorted().toList()) {
        ClassModel model = ClassFile.of().parse(file);
        for (MethodModel method : model.methods()) {
          if (JavaClass.annotations(method).contains("Helper")) {
            Class<?> owner = Class.forName(model.thisClass().asInternalName().replace('/', '.'));
            helpers.add(
                JavaClass.of(owner)
                    .method(method.methodName().stringValue(), method.methodType().stringValue()));
          }
        }
      }
    }
    return helpers;
  }
}
