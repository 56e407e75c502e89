package dev.perigee.lua.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.perigee.jit.x86.X86Backend;
import dev.perigee.lua.parser.Parser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FuzzTest {
  private static final int PROGRAMS = 40;

  private final Grammar grammar = Grammar.standard();

  private String program(long seed) {
    return Generator.program(grammar, seed).toString();
  }

  @Test
  void everySetupAgreesOnGeneratedPrograms(@TempDir Path folder) throws IOException {
    Campaign campaign = new Campaign(folder, 0, PROGRAMS, Duration.ofDays(1));
    assertTrue(campaign.run(2));
    assertEquals(PROGRAMS, Files.readAllLines(folder.resolve("compiled.csv")).size());
    assumeTrue(X86Backend.forHost() != null);
    assertTrue(campaign.meanCompiled(Setup.WARM) > 0.5, "most of the work ran compiled");
  }

  @Test
  void eachSeedGivesOneValidProgram() {
    for (long seed = 0; seed < 200; seed++) {
      Parser.parse(program(seed).getBytes(StandardCharsets.ISO_8859_1), "=" + seed);
      assertEquals(program(seed), program(seed));
      assertNotEquals(program(seed), program(seed + 1));
    }
  }

  @Test
  void randomExitsLeaveCompiledCodeAndKeepTheResult() {
    assumeTrue(X86Backend.forHost() != null);
    String source =
        "local s = 0 for i = 1, 20000 do s = (s + i % 7) * 1 // 1 | 0 end return {s}, 1";
    Outcome calm = Execution.run(source, Setup.WARM);
    Outcome shaken = Execution.run(source, Setup.WARM_GUARDS);
    assertEquals(List.of("59998"), calm.log());
    assertEquals(calm.log(), shaken.log());
    assertTrue(shaken.interpreted() > calm.interpreted() * 2);
  }

  @Test
  void theReducerKeepsOnlyWhatTheFailureNeeds() {
    long seed = 0;
    while (!program(seed).contains("xpcall")) {
      seed++;
    }
    Fragment program = Generator.program(grammar, seed);
    Reducer.reduce(program, source -> source.contains("xpcall"));
    assertTrue(program.toString().contains("xpcall"));
    assertFalse(program.toString().contains("round * 60"), program.toString());
  }
}
