package dev.perigee.lua.fuzz;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** How {@code bin/fuzz} has Maven start the fuzzer, on the JDK and the class path of the tests. */
@EnabledIfSystemProperty(named = "fuzz.command", matches = ".*")
class FuzzCommandTest {
  @Test
  void findsNoFault() throws IOException {
    List<String> arguments = List.of(System.getProperty("fuzz.command").split(" "));
    assertTrue(new Fuzz().execute(arguments), "the fuzzer found a fault");
  }
}
