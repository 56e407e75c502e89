package dev.perigee.lua.parser;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perigee.lua.bytecode.Chunks;
import dev.perigee.lua.bytecode.Disassembler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the code of each script among the resources with the listing beside it. */
class ListingTest {
  @ParameterizedTest
  @ValueSource(strings = {"expressions", "cells", "loops", "closing"})
  void compilesToItsListing(String name) throws IOException {
    assertEquals(read(name + ".txt"), Disassembler.list(Chunks.compile(read(name + ".lua"))));
  }

  private static String read(String resource) throws IOException {
    try (InputStream in = Objects.requireNonNull(ListingTest.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }
}
