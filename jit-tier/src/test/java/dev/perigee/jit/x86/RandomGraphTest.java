package dev.perigee.jit.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.Technique;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.ir.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Machine code must show the same frames at every safepoint, and end as, the IR interpreter. */
class RandomGraphTest {
  private static final int GRAPHS = Integer.getInteger("perigee.test.graphs", 150);

  private static final String LEAF =
      """
      helper leaf
      entry:
        a = parameter
        b = parameter #1
        r = subtract a, b
        return r
      """;

  private static final String OUTER =
      """
      helper outer
      entry:
        a = parameter
        b = parameter #1
        f:float = parameter #2
        c:int = call_routine[leaf] b, a, f
        d:int = call_routine[mix] c, a, f
        e = float_to_int f
        g = xor d, e
        r = add g, b
        return r
      """;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void agreesWithTheInterpreter(boolean baseline) {
    try (Runner runner = new Runner(baseline);
        ModelHeap model = new ModelHeap()) {
      Map<String, Routine> routines = new HashMap<>();
      routines.put("mix", new Runner.JavaRoutine("mix", in -> in[0] * 31 + in[1]));
      Map<String, String> helpers = Map.of("leaf", LEAF, "outer", OUTER);
      for (String name : List.of("leaf", "outer")) {
        Runner.Helper helper = new Runner.Helper(name);
        routines.put(name, helper);
        helper.address = runner.compile(parse(helpers.get(name), routines)).entry();
      }
      RandomGraph.Surroundings surroundings =
          new RandomGraph.Surroundings(
              runner.heap.slots().strong(Word.NIL),
              runner.descriptor(runner.backend.interpretStub()),
              List.of(routines.get("mix"), routines.get("leaf"), routines.get("outer")));
      for (int seed = 0; seed < GRAPHS; seed++) {
        Graph graph = RandomGraph.of(seed, surroundings, 5 + seed % 80);
        IrInterpreter interpreter = new IrInterpreter(model);
        helpers.forEach(
            (name, text) ->
                interpreter.define(name, in -> result(interpreter.run(parse(text, routines), in))));
        model.reset();
        model.setSlot(surroundings.objectSlot(), prepare(model.vm()));
        List<String> expected = new ArrayList<>();
        interpreter.observeSafepoints(frames -> expected.add(describe(frames)));
        long argument = Word.ofSmallInteger(seed * 7919L - 40);
        expected.add(describe(interpreter.run(graph, argument)));

        Technique[] techniques = Technique.values();
        runner.disabled =
            seed % 3 == 0 ? Set.of(techniques[seed / 3 % techniques.length].label()) : Set.of();
        MachineCode code = runner.compile(graph);
        runner.heap.slots().set(surroundings.objectSlot(), prepare(runner.vm));
        List<String> actual = new ArrayList<>();
        runner.atSafepoint = frames -> actual.add(describe(frames));
        actual.add(describe(runner.run(code, argument)));
        code.release();
        for (int i = 0; i < expected.size(); i++) {
          assertEquals(expected.get(i), actual.get(i), "seed " + seed + ", event " + i);
        }
        for (int i = 0; i < RandomGraph.SCRATCH_BYTES; i += Long.BYTES) {
          int field = Vm.LANGUAGE_FIELDS + i;
          assertEquals(Vm.get(model.vm(), field), Vm.get(runner.vm, field), "seed " + seed);
        }
      }
    }
  }

  private static Graph parse(String text, Map<String, Routine> routines) {
    return IrParser.parseNamed(text, routines).graph();
  }

  private static long result(Outcome outcome) {
    return ((Outcome.Returned) outcome).values().getFirst();
  }

  /** Clears the scratch memory and makes the constant object. */
  private static long prepare(long vm) {
    Memory.fill(vm + Vm.LANGUAGE_FIELDS, 2 * RandomGraph.SCRATCH_BYTES, (byte) 0);
    long object = Allocation.record(vm, RandomGraph.KIND, RandomGraph.SIZE / Long.BYTES);
    for (int offset = Header.HASH; offset < RandomGraph.SIZE; offset += Long.BYTES) {
      Memory.storeLong(object, offset, Word.NIL, Region.RAW);
    }
    return object;
  }

  private static String describe(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Returned(List<Long> words) -> describe(List.of(new Outcome.Frame("", words)));
      case Outcome.Deoptimized(var reason, var frames) -> reason.text() + describe(frames);
    };
  }

  private static String describe(List<Outcome.Frame> frames) {
    StringBuilder text = new StringBuilder();
    Map<Long, Integer> numbers = new HashMap<>();
    for (Outcome.Frame frame : frames) {
      text.append(' ').append(frame.position()).append(':');
      frame.values().forEach(word -> describe(word, numbers, text));
    }
    return text.toString();
  }

  private static void describe(long word, Map<Long, Integer> numbers, StringBuilder text) {
    text.append(' ');
    if (Word.isInteger(word)) {
      text.append(Word.asInteger(word));
    } else if (Word.isFloat(word)) {
      text.append(Word.asFloat(word));
    } else if (!Word.isReference(word)) {
      text.append('w').append(word);
    } else if (numbers.putIfAbsent(word, numbers.size()) != null) {
      text.append('#').append(numbers.get(word));
    } else {
      text.append('{').append(Memory.loadInt(word, Header.DESCRIPTOR, Region.RAW));
      text.append(' ').append(Memory.loadLong(word, Header.HASH, Region.RAW));
      for (int offset = Header.BODY; offset < RandomGraph.SIZE; offset += Long.BYTES) {
        describe(Memory.loadLong(word, offset, Region.RAW), numbers, text);
      }
      text.append('}');
    }
  }
}
