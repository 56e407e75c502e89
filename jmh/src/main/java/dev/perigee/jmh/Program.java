package dev.perigee.jmh;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Objects;

/** A Lua program in the resources. It returns a function that does the work and gives a sum. */
public enum Program {
  RECURSION,
  OBJECTS,
  CLOSURES,
  ALLOCATION,
  STRINGS,
  ARRAYS,
  VECTORS,
  POINTERS,
  CONSTANTS,
  DIGITS,
  SCANNER;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  byte[] source() {
    try (InputStream in = Program.class.getResourceAsStream("/programs/" + label() + ".lua")) {
      return Objects.requireNonNull(in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
