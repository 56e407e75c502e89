package dev.perigee.jit.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.loops.Remarks;
import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Optimized loops must leave the bits that plain ones do, while polls move their arrays. */
class VectorPropertyTest {
  private static final int KERNELS = Integer.getInteger("perigee.test.kernels", 60);
  private static final int[] LIMITS = {0, 1, 8, 9, 10, 17, 40, 4500};
  private static final long[] INTEGERS = {0, 1, -1, Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1};
  private static final double[] FLOATS = {0, -0.0, 1, -2.5, Double.NaN, 1e308, -1 / 0.0};

  /** A run that has no outcome gave up on a guess, before it changed anything. */
  private record Trace(@Nullable String outcome, long[] memory) {}

  @ParameterizedTest
  @ValueSource(strings = {"baseline", "avx2", "avx512", "nothing", "vectorization"})
  void agreesWithThePlainLoopWithout(String feature) {
    Map<String, Integer> counts = new HashMap<>();
    Remarks remarks =
        new Remarks() {
          @Override
          public void applied(@Nullable Position loop, Node node, String what) {
            counts.merge(what, 1, Integer::sum);
          }
        };
    try (Runner runner = new Runner(feature.equals("baseline"))) {
      for (int seed = 0; seed < KERNELS; seed++) {
        MachineCode plain = runner.compile(RandomKernel.text(seed, false));
        Graph graph = IrParser.parse(RandomKernel.text(seed, true));
        graph.setVectorUnit(runner.backend.vectorUnit(Set.of(feature)));
        Pipeline.optimize(
            graph, new PassOptions(seed % 2 == 0, true, Set.of(feature), null, remarks));
        MachineCode optimized = runner.compile(graph);
        for (int input = 0; input < 2 * LIMITS.length; input++) {
          Trace expected = run(runner, plain, seed, input);
          Trace actual = run(runner, optimized, seed, input);
          if (actual.outcome != null) {
            assertEquals(expected.outcome, actual.outcome, "seed " + seed + ", input " + input);
            assertArrayEquals(expected.memory, actual.memory, "seed " + seed + ", input " + input);
          }
        }
        plain.release();
        optimized.release();
      }
    }
    boolean vectorizes = !feature.equals("vectorization");
    int least = vectorizes ? KERNELS / 4 : KERNELS / 20;
    assertTrue(
        counts.getOrDefault(vectorizes ? "vectorize" : "unroll", 0) >= least, counts::toString);
  }

  private static Trace run(Runner runner, MachineCode code, int seed, int input) {
    Random random = new Random(seed * 1000L + input);
    int limit = LIMITS[input / 2];
    int length = (random.nextInt(6) == 0 ? limit / 2 : 2 * limit) + 2 * RandomKernel.MARGIN;
    Vm.set(runner.vm, Vm.LANGUAGE_FIELDS, limit);
    Vm.set(runner.vm, Vm.LANGUAGE_FIELDS + 8, random.nextInt(21) - 10);
    Vm.set(runner.vm, Vm.LANGUAGE_FIELDS + 16, Double.doubleToRawLongBits(random.nextGaussian()));
    long[] arrays = new long[4];
    int[] slots = new int[arrays.length];
    for (int i = 0; i < arrays.length; i++) {
      boolean aliased = i % 2 == 1 && input % 2 == 1;
      arrays[i] = aliased ? arrays[i - 1] : array(runner.vm, length, i >= 2, random);
      slots[i] = runner.heap.slots().strong(arrays[i]);
    }
    runner.stopsLeft = 3;
    runner.atSafepoint =
        frames ->
            assertEquals(frames.getFirst().values().get(0), frames.getFirst().values().get(1));
    Outcome outcome = runner.run(code, arrays);
    long[] memory = new long[arrays.length * length];
    for (int i = 0; i < memory.length; i++) {
      long array = runner.heap.slots().get(slots[i / length]);
      long bits = Memory.loadLong(array, Header.BODY + i % length * Long.BYTES, Region.RAW);
      // Which of two NaNs survives is up to the scalar passes, which may swap operands.
      memory[i] = i / length >= 2 ? Double.doubleToLongBits(Double.longBitsToDouble(bits)) : bits;
    }
    for (int slot : slots) {
      runner.heap.slots().free(slot);
    }
    if (outcome instanceof Outcome.Deoptimized(Reason reason, List<Outcome.Frame> frames)) {
      return new Trace(
          reason.action() == Reason.Action.STOP_SPECULATING ? null : "" + frames, memory);
    }
    return new Trace(outcome.toString(), memory);
  }

  private static long array(long vm, int length, boolean floats, Random random) {
    long array = Allocation.bump(vm, Header.BODY + (long) length * Long.BYTES);
    Allocation.initHeader(array, RandomGraph.KIND, Header.RAW_WORDS, 0, 0);
    Memory.storeInt(array, Header.HASH, 0, Region.RAW);
    Memory.storeInt(array, Header.LENGTH, length, Region.RAW);
    for (int i = 0; i < length; i++) {
      boolean special = random.nextInt(4) == 0;
      double real = special ? FLOATS[random.nextInt(FLOATS.length)] : random.nextGaussian() * 9;
      long integer =
          special
              ? INTEGERS[random.nextInt(INTEGERS.length)]
              : random.nextLong() >> random.nextInt(64);
      long bits = floats ? Double.doubleToRawLongBits(real) : integer;
      Memory.storeLong(array, Header.BODY + i * Long.BYTES, bits, Region.RAW);
    }
    return array;
  }
}
