package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;

/**
 * Runs a graph on a {@link ModelHeap}, so that a test can compare it before and after a pass. What
 * would crash compiled code, such as a load outside its object, is an {@link AssertionError}.
 *
 * <p>When objects move, values follow them and integers do not. A pointer moves as far as its
 * {@link Node#base} does; before bases are set, as far as the object that it was derived from.
 */
public final class IrInterpreter {
  /** Stands for guest functions. */
  public interface Callee {
    long[] call(long callee, long[] arguments);
  }

  private static final long JUNK = 0x5a5a_5a5a_5a58L;
  private static final long MOST_STEPS = 5_000_000;

  private final ModelHeap heap;
  private final Map<String, ToLongFunction<long[]>> routines = new HashMap<>();
  private Callee callee = (_, arguments) -> arguments;
  private ObjLongConsumer<Node> valueObserver = (_, _) -> {};
  private final List<Consumer<List<Outcome.Frame>>> safepointObservers = new ArrayList<>();
  private boolean moving;

  public IrInterpreter(ModelHeap heap) {
    this.heap = heap;
  }

  /** Moves every object at every safepoint. */
  public IrInterpreter moving() {
    moving = true;
    return this;
  }

  /** By default a guest call returns its arguments. */
  public IrInterpreter calling(Callee handler) {
    callee = handler;
    return this;
  }

  /** Gives the routine of this name a body; a Java routine otherwise runs its own. */
  public IrInterpreter define(String routine, ToLongFunction<long[]> body) {
    routines.put(routine, body);
    return this;
  }

  /** Reports each phi and other node as it runs, with its result. */
  public IrInterpreter observeValues(ObjLongConsumer<Node> observer) {
    valueObserver = observer;
    return this;
  }

  /** Reports the state at each poll and call. */
  public IrInterpreter observeSafepoints(Consumer<List<Outcome.Frame>> observer) {
    safepointObservers.add(observer);
    return this;
  }

  /** Takes a guest function's arguments, with nil for its callee, or a helper's parameters. */
  public Outcome run(Graph graph, long... arguments) {
    return runAs(Word.NIL, graph, arguments);
  }

  public Outcome runAs(long self, Graph graph, long... arguments) {
    heap.adoptAllocations();
    return new Activation(graph, self, arguments).run();
  }

  private final class Activation {
    private final Graph graph;
    private final long self;
    private final long[] values;

    /** For a pointer, the object that it came from. */
    private final long[] origins;

    private long[] incoming;

    Activation(Graph graph, long self, long[] arguments) {
      this.graph = graph;
      this.self = self;
      values = new long[graph.nodeCount()];
      origins = new long[graph.nodeCount()];
      incoming = graph.helper() == null ? receive(arguments.clone()) : arguments;
    }

    Outcome run() {
      Block block = graph.entry();
      for (long steps = 0; steps < MOST_STEPS; steps++) {
        for (Node node : block.nodes()) {
          if (node.op() == Op.GUARD && test(node) != (node.immediate() == 1)) {
            return deoptimize(node);
          } else if (node.op().kind() != Op.Kind.TERMINATOR) {
            values[node.id()] = execute(node);
            valueObserver.accept(node, values[node.id()]);
          }
        }
        Node end = block.terminator();
        switch (end.op()) {
          case JUMP -> block = follow(block, 0);
          case BRANCH -> block = follow(block, test(end) ? 0 : 1);
          case DEOPTIMIZE -> {
            return deoptimize(end);
          }
          case TAIL_CALL -> {
            return returned(callee.call(input(end, 1), passed(end, 2)));
          }
          default -> {
            return returned(graph.helper() == null ? passed(end, 0) : inputs(end));
          }
        }
      }
      throw new AssertionError("the graph does not end");
    }

    private Block follow(Block from, int successor) {
      Block to = from.successors().get(successor);
      boolean secondOfTwo = successor == 1 && from.successors().getFirst() == to;
      int edge =
          secondOfTwo ? to.predecessors().lastIndexOf(from) : to.predecessors().indexOf(from);
      List<Node> phis = to.phis();
      long[] newValues = phis.stream().mapToLong(phi -> input(phi, edge)).toArray();
      long[] newOrigins = phis.stream().mapToLong(phi -> origin(phi.input(edge))).toArray();
      for (int i = 0; i < phis.size(); i++) {
        values[phis.get(i).id()] = newValues[i];
        origins[phis.get(i).id()] = newOrigins[i];
        valueObserver.accept(phis.get(i), newValues[i]);
      }
      return to;
    }

    private long execute(Node node) {
      return switch (node.op()) {
        case GUARD, CHECKPOINT -> 0;
        case PARAMETER -> incoming[(int) node.immediate()];
        case INCOMING -> incoming((int) node.immediate());
        case SELECT -> {
          Node chosen = node.input(test(node) ? 1 : 2);
          origins[node.id()] = origin(chosen);
          yield value(chosen);
        }
        case DERIVE -> {
          origins[node.id()] = origin(node.input(0));
          yield input(node, 0) + input(node, 1);
        }
        case IS_INTEGER -> Arithmetic.bit(isInteger(input(node, 0)));
        case UNBOX_INTEGER -> {
          require(isInteger(input(node, 0)), node, "unboxes what is no integer");
          yield Word.asInteger(input(node, 0));
        }
        case BOX_INTEGER -> heap.box(input(node, 0));
        case ALLOCATE -> heap.allocate(input(node, 0));
        case LOAD -> load(address(node), node.payload(Access.class).width());
        case STORE -> store(address(node), node.payload(Access.class).width(), input(node, 2));
        case POLL -> safepoint(node);
        case CALL -> call(node);
        case CALL_ROUTINE -> callRoutine(node);
        default ->
            Arithmetic.apply(node, input(node, 0), node.inputCount() > 1 ? input(node, 1) : 0);
      };
    }

    private long value(Node node) {
      return switch (node.op()) {
        case CONSTANT -> node.immediate();
        case CONTEXT -> heap.vm();
        case HEAP_CONSTANT -> heap.slot(node.payload(HeapObject.class).slot());
        default -> values[node.id()];
      };
    }

    private long origin(Node node) {
      return node.type() == Type.POINTER ? origins[node.id()] : value(node);
    }

    private long input(Node node, int index) {
      return value(node.input(index));
    }

    private long[] inputs(Node node) {
      long[] all = new long[node.inputCount()];
      Arrays.setAll(all, i -> input(node, i));
      return all;
    }

    private boolean test(Node node) {
      long condition = input(node, 0);
      require(condition == 0 || condition == 1, node, "tests what is no condition");
      return condition == 1;
    }

    private boolean isInteger(long word) {
      if (Word.isReference(word)) {
        heap.check(word, word, 1);
      }
      return Word.isInteger(word);
    }

    private long address(Node node) {
      long origin = origin(node.input(0));
      long address = input(node, 0) + input(node, 1);
      boolean isRaw = node.input(0).type() == Type.INT || graph.helper() != null;
      require(isRaw || heap.isObject(origin), node, "goes through what is no object");
      heap.check(origin, address, node.payload(Access.class).width().bytes());
      return address;
    }

    private long incoming(int position) {
      int index = position - Convention.FIRST_VALUE;
      return switch (position) {
        case Convention.CALLEE -> self;
        case Convention.COUNT -> incoming.length;
        default -> index < incoming.length ? incoming[index] : JUNK;
      };
    }

    private long[] receive(long[] words) {
      for (int i = Convention.VALUES_IN_REGISTERS; i < words.length; i++) {
        Vm.set(heap.vm(), Vm.TRANSFER + i * Long.BYTES, words[i]);
      }
      return words;
    }

    /** The values that the count at this input, the inputs after it and the transfer area give. */
    private long[] passed(Node node, int countInput) {
      long[] words = new long[(int) input(node, countInput)];
      Arrays.setAll(
          words,
          i ->
              i < Convention.VALUES_IN_REGISTERS
                  ? input(node, countInput + 1 + i)
                  : Vm.get(heap.vm(), Vm.TRANSFER + i * Long.BYTES));
      return words;
    }

    private long call(Node node) {
      incoming = callee.call(input(node, 1), passed(node, 2)).clone();
      safepoint(node);
      receive(incoming);
      return 0;
    }

    private long callRoutine(Node node) {
      Routine routine = node.payload(Routine.class);
      ToLongFunction<long[]> body = routines.get(routine.name());
      if (body == null && routine instanceof Routine.Java java) {
        body = java::invoke;
      }
      long result = Objects.requireNonNull(body, routine.name()).applyAsLong(inputs(node));
      heap.adoptAllocations();
      return result;
    }

    private long safepoint(Node node) {
      if (moving) {
        relocate(heap.moveAll());
      }
      safepointObservers.forEach(observer -> observer.accept(frames(node)));
      return 0;
    }

    private void relocate(Map<Long, Long> moves) {
      List<Node> all = new ArrayList<>();
      for (Block block : graph.blocks()) {
        all.addAll(block.phis());
        all.addAll(block.nodes());
      }
      long[] before = values.clone();
      for (Node node : all) {
        if (node.type() == Type.VALUE) {
          values[node.id()] = moves.getOrDefault(before[node.id()], before[node.id()]);
        }
      }
      Map<Long, Long> back = new HashMap<>();
      moves.forEach((from, to) -> back.put(to, from));
      for (Node node : all) {
        if (node.type() == Type.POINTER) {
          long origin = moves.getOrDefault(origins[node.id()], origins[node.id()]);
          origins[node.id()] = origin;
          Node base = node.base();
          long moved = base == null ? origin : value(base);
          values[node.id()] += moved - back.getOrDefault(moved, moved);
        }
      }
      Arrays.setAll(incoming, i -> moves.getOrDefault(incoming[i], incoming[i]));
    }

    private Outcome deoptimize(Node node) {
      return new Outcome.Deoptimized(node.payload(Reason.class), frames(node));
    }

    private List<Outcome.Frame> frames(Node node) {
      List<Outcome.Frame> frames = new ArrayList<>();
      Map<Node, Long> rebuilt = new HashMap<>();
      for (Node state = node.state(); state != null; state = state.state()) {
        List<Long> words = new ArrayList<>();
        for (int i = 0; i < state.inputCount(); i++) {
          words.add(recover(state.input(i), rebuilt));
        }
        frames.addFirst(new Outcome.Frame(state.payload(Object.class), words));
      }
      return frames;
    }

    private long recover(Node node, Map<Node, Long> rebuilt) {
      if (node.isBox()) {
        return execute(node);
      }
      if (node.op() != Op.VIRTUAL_OBJECT) {
        return value(node);
      }
      if (!rebuilt.containsKey(node)) {
        VirtualLayout layout = node.payload(VirtualLayout.class);
        long object = heap.allocate(layout.size());
        rebuilt.put(node, object);
        for (int i = 0; i < node.inputCount(); i++) {
          heap.check(object, object + layout.offsets()[i], layout.widths()[i].bytes());
          store(object + layout.offsets()[i], layout.widths()[i], recover(node.input(i), rebuilt));
        }
      }
      return rebuilt.get(node);
    }
  }

  private static Outcome returned(long[] words) {
    return new Outcome.Returned(Arrays.stream(words).boxed().toList());
  }

  private static long load(long address, Access.Width width) {
    return switch (width) {
      case U8 -> Memory.loadByte(address, 0, Region.RAW);
      case U32 -> Memory.loadInt(address, 0, Region.RAW);
      case I64, F64, VALUE -> Memory.loadLong(address, 0, Region.RAW);
      case VECTOR -> throw new AssertionError("vectors run only as machine code");
    };
  }

  private static long store(long address, Access.Width width, long value) {
    switch (width) {
      case U8 -> Memory.storeByte(address, 0, value, Region.RAW);
      case U32 -> Memory.storeInt(address, 0, value, Region.RAW);
      case I64, F64, VALUE -> Memory.storeLong(address, 0, value, Region.RAW);
      case VECTOR -> throw new AssertionError("vectors run only as machine code");
    }
    return 0;
  }

  private static void require(boolean holds, Node node, String complaint) {
    if (!holds) {
      throw new AssertionError("'" + Printer.print(node) + "' " + complaint);
    }
  }
}
