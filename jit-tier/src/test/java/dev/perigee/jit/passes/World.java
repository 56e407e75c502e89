package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.ir.Trace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** The heap, arguments and callees that {@link RandomPrograms} run with. */
final class World {
  static final int TABLE_KIND = 2;
  private static final int CLOSURE_KIND = 3;
  static final String TABLE = constant(0, TABLE_KIND, 1);
  static final String FIRST = constant(1, CLOSURE_KIND, 7);
  static final String SECOND = constant(2, CLOSURE_KIND, 8);

  private final ModelHeap heap;
  private final Random random;
  private final Map<Node, Long> results = new HashMap<>();
  private final Set<Long> young = new HashSet<>();

  private World(ModelHeap heap, long seed) {
    this.heap = heap;
    random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
  }

  static Trace trace(Graph graph, ModelHeap heap, long seed) {
    return Trace.of(heap, interpreter -> new World(heap, seed).run(graph, interpreter));
  }

  private static String constant(int index, int kind, int descriptor) {
    return "heap(" + (Vm.SLOTS + index * Vm.SLOT_SIZE) + ", " + kind + ", " + descriptor + ")";
  }

  private Outcome run(Graph graph, IrInterpreter interpreter) {
    heap.reset();
    long[] tables = {object(TABLE_KIND, 1), object(TABLE_KIND, 1), object(TABLE_KIND, 1)};
    heap.root(tables[0]);
    heap.root(object(CLOSURE_KIND, 7));
    heap.root(object(CLOSURE_KIND, 8));
    for (long table : tables) {
      heap.root(table);
      Memory.initValue(table, 24, tables[random.nextInt(3)], Region.RAW);
    }
    return interpreter
        .calling((_, arguments) -> new long[] {touch(arguments)})
        .define("touch", this::touch)
        .observeValues(this::checkBarriers)
        .run(
            graph,
            random.nextInt(12) == 0 ? Word.NIL : integer(),
            Word.ofFloat(random.nextInt(9) / 4.0),
            tables[random.nextInt(3)],
            tables[random.nextInt(3)]);
  }

  private long integer() {
    return heap.box(random.nextInt(8) == 0 ? random.nextLong() : random.nextInt(7) - 2);
  }

  private long object(int kind, int descriptor) {
    long object = heap.object(kind, Header.RECORD, 0, integer(), Word.NIL, Word.FALSE);
    Memory.storeInt(object, Header.DESCRIPTOR, descriptor, Region.RAW);
    return object;
  }

  /** Changes the constant table, and keeps the argument in it. */
  private long touch(long[] arguments) {
    long table = heap.slot(Vm.SLOTS);
    Memory.initValue(table, 16, integer(), Region.RAW);
    Memory.initValue(table, 32, arguments[0], Region.RAW);
    return arguments[0];
  }

  private void checkBarriers(Node node, long result) {
    results.put(node, result);
    if (node.op() == Op.ALLOCATE) {
      young.add(result);
    } else if (node.op().isSafepoint()) {
      young.clear();
    } else if (node.op() == Op.STORE
        && node.immediate() == 0
        && node.payload(Access.class).width() == Access.Width.VALUE) {
      Node value = node.input(2);
      boolean isReference =
          !value.isConstant() && Word.isReference(results.getOrDefault(value, 0L));
      assertTrue(
          !isReference || young.contains(results.get(node.input(0))), "a barrier is missing");
    }
  }
}
