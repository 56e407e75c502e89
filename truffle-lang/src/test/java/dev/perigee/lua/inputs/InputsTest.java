package dev.perigee.lua.inputs;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the seeds and past findings; under {@code bin/fuzz-input}, one method is fuzzed. */
class InputsTest {
  private static final int MUTANTS = Integer.getInteger("inputs.mutants", 200);

  static List<byte[]> source() {
    return Target.SOURCE.seeds();
  }

  @MethodSource
  @FuzzTest
  void source(byte[] input) {
    Target.SOURCE.run(input);
  }

  static List<byte[]> binary() {
    return Target.BINARY.seeds();
  }

  @MethodSource
  @FuzzTest
  void binary(byte[] input) {
    Target.BINARY.run(input);
  }

  static List<byte[]> pattern() {
    return Target.PATTERN.seeds();
  }

  @MethodSource
  @FuzzTest
  void pattern(byte[] input) {
    Target.PATTERN.run(input);
  }

  static List<byte[]> format() {
    return Target.FORMAT.seeds();
  }

  @MethodSource
  @FuzzTest
  void format(byte[] input) {
    Target.FORMAT.run(input);
  }

  static List<byte[]> pack() {
    return Target.PACK.seeds();
  }

  @MethodSource
  @FuzzTest
  void pack(byte[] input) {
    Target.PACK.run(input);
  }

  static List<byte[]> debug() {
    return Target.DEBUG.seeds();
  }

  @MethodSource
  @FuzzTest
  void debug(byte[] input) {
    Target.DEBUG.run(input);
  }

  /** Small changes to a byte or two, which keep most chunks close to valid. */
  @ParameterizedTest
  @EnumSource
  void survivesSeededMutations(Target target) {
    Random random = new Random(target.ordinal());
    List<byte[]> seeds = target.seeds();
    for (int i = 0; i < MUTANTS; i++) {
      byte[] input = seeds.get(i % seeds.size()).clone();
      do {
        input[random.nextInt(input.length)] += (byte) (random.nextInt(17) - 8);
      } while (random.nextInt(3) == 0);
      assertDoesNotThrow(() -> target.run(input), () -> HexFormat.of().formatHex(input));
    }
  }
}
