package dev.perigee.jmh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.tier.JitOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A benchmark is worth nothing unless each mode does the same work. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ProgramsTest {
  private static final int RUNS = 5;

  /** As Lua 5.4.8 gives them. */
  private static final Map<Program, Long> CHECKSUMS =
      Map.ofEntries(
          Map.entry(Program.ALLOCATION, 2186188060L),
          Map.entry(Program.ARRAYS, 33684043L),
          Map.entry(Program.CLOSURES, 614230L),
          Map.entry(Program.CONSTANTS, 639777L),
          Map.entry(Program.DIGITS, 128484L),
          Map.entry(Program.OBJECTS, 678266L),
          Map.entry(Program.POINTERS, 141440L),
          Map.entry(Program.RECURSION, 25745L),
          Map.entry(Program.SCANNER, 1040200040920L),
          Map.entry(Program.STRINGS, 967992119L),
          Map.entry(Program.VECTORS, 41004398L));

  private static void check(Program program, Workload workload) {
    for (int run = 0; run < RUNS; run++) {
      assertEquals(CHECKSUMS.get(program), workload.run());
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyModeGivesTheSameChecksum(Program program) {
    for (JitOptions.Mode mode : JitOptions.Mode.values()) {
      try (Workload workload = new Workload(program, new JitOptions(mode, true, Set.of(), null))) {
        check(program, workload);
      }
    }
    try (Workload workload = Workload.compiled(program, List.of())) {
      check(program, workload);
      assertTrue(workload.jit().compileAgain() > 0);
      check(program, workload);
    }
  }

  @ParameterizedTest
  @EnumSource
  void switchingOffChangesTheCodeButNotTheChecksum(Technique technique) {
    try (Workload on = Workload.compiled(technique.program, List.of());
        Workload off = Workload.compiled(technique.program, technique.switches)) {
      check(technique.program, on);
      check(technique.program, off);
      assertTrue(on.jit().compileAgain() != off.jit().compileAgain(), "the same size of code");
    }
  }

  @Test
  void anUnknownSwitchIsRefused() {
    assertThrows(
        IllegalArgumentException.class, () -> Workload.compiled(Program.DIGITS, List.of("none")));
  }

  @Test
  void reportDividesTheTimes() {
    Report report =
        new Report((benchmark, _) -> new Score(benchmark == CompiledBenchmark.class ? 4 : 10, 1));
    List<String> lines = report.write(List.of("programs")).lines().toList();
    assertEquals("|---|--:|--:|--:|", lines.get(2));
    assertEquals("| recursion | 10.0 ± 1.0 | 4.0 ± 1.0 | 2.50x |", lines.get(3));
  }
}
