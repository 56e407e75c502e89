package dev.perigee.jit.x86;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Access.Width;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Convention;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.HeapObject;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.VirtualLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * A random guest function of nested loops and branches over more variables than there are
 * registers. Nothing is folded, and no result depends on an address or on the sign of a NaN.
 */
final class RandomGraph {
  /** What the function may refer to. Each routine takes two integers and a float. */
  record Surroundings(int objectSlot, int descriptor, List<Routine> routines) {}

  static final int KIND = 2;
  static final int FIELDS = 4;
  static final int SIZE = Header.BODY + FIELDS * Long.BYTES;
  static final int SCRATCH_BYTES = 256;

  private static final long[] INTEGERS = {
    0,
    1,
    -1,
    2,
    3,
    5,
    7,
    8,
    10,
    -8,
    63,
    127,
    128,
    255,
    1000,
    -1001,
    0xFFFF_FFFFL,
    1L << 31,
    -(1L << 31),
    (1L << 49) - 1,
    1L << 49,
    -(1L << 49),
    -(1L << 49) - 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    0x1234_5678_9ABC_DEF1L
  };
  private static final double[] FLOATS = {0, -0.0, 1, -2.5, 0.1, 1e19, -1e19, Double.NaN};
  private static final Op[] INTEGER_OPS = {
    Op.ADD,
    Op.ADD,
    Op.ADD,
    Op.SUBTRACT,
    Op.MULTIPLY,
    Op.AND,
    Op.OR,
    Op.XOR,
    Op.SHIFT_LEFT,
    Op.SHIFT_RIGHT,
    Op.SHIFT_RIGHT_UNSIGNED
  };
  private static final Op[] FLOAT_OPS = {
    Op.FLOAT_ADD, Op.FLOAT_SUBTRACT, Op.FLOAT_MULTIPLY, Op.FLOAT_DIVIDE
  };
  private static final Op[] FLOAT_FUNCTIONS = {
    Op.FLOAT_NEGATE, Op.FLOAT_ABS, Op.FLOAT_SQRT, Op.FLOAT_FLOOR, Op.FLOAT_CEIL
  };
  private static final Access FIELD = new Access(Width.VALUE, Region.mutable("fields", 4));
  private static final Region SCRATCH = Region.mutable("scratch", 5);
  private static final Reason REASON = new Reason("random", Reason.Action.KEEP);

  private final Random random;
  private final Surroundings surroundings;
  private final Graph graph = new Graph("random", null);

  /** Where each group of variables starts. The last two are a pointer and its base. */
  private final int floats;

  private final int words;
  private final int objects;
  private final int pointer;
  private Node[] variables;
  private Block block = graph.entry();
  private int budget;

  private RandomGraph(long seed, Surroundings surroundings, int statements) {
    random = new Random(seed);
    this.surroundings = surroundings;
    budget = statements;
    floats = 1 + random.nextInt(16);
    words = floats + 1 + random.nextInt(20);
    objects = words + 1 + random.nextInt(5);
    pointer = objects + 1 + random.nextInt(4);
    variables = new Node[pointer + 2];
  }

  /** The function takes one integer. */
  static Graph of(long seed, Surroundings surroundings, int statements) {
    return new RandomGraph(seed, surroundings, statements).build();
  }

  private Graph build() {
    Node argument = add(Op.UNBOX_INTEGER, Type.INT, incoming(0));
    for (int i = 0; i < pointer; i++) {
      Node integer = add(Op.MULTIPLY, Type.INT, argument, graph.constant(i * 2L - 7));
      variables[i] =
          i < floats
              ? integer
              : i < words
                  ? add(Op.INT_TO_FLOAT, Type.FLOAT, integer)
                  : i < objects ? add(Op.BOX_INTEGER, Type.VALUE, integer) : heapConstant();
    }
    derivePointer();
    while (budget > 0) {
      statements(0);
    }
    if (random.nextBoolean()) {
      add(Op.DEOPTIMIZE, Type.VOID).setPayload(REASON).setState(state(1));
    } else {
      add(Op.RETURN, Type.VOID, graph.constant(4), word(1), word(1), word(1), object());
    }
    return graph;
  }

  private void statements(int depth) {
    for (int count = 1 + random.nextInt(6); count > 0; count--) {
      budget--;
      switch (random.nextInt(depth < 4 && budget > 0 ? 22 : 17)) {
        case 0, 1, 2 -> set(0, floats, integer(3));
        case 3, 4 -> set(floats, words, floating(3));
        case 5 -> set(words, objects, word(2));
        case 6 -> set(objects, pointer, allocate());
        case 7 -> add(Op.STORE, Type.VOID, field(word(2))).setPayload(FIELD).setImmediate(1);
        case 8, 9 -> storeScratch();
        case 10 -> add(Op.POLL, Type.VOID).setState(state(0.3));
        case 11 -> call();
        case 12 -> callRoutine();
        case 13 -> guards();
        case 14 -> derivePointer();
        case 15 -> swap();
        case 16 -> unboxBehindGuard();
        case 17, 18 -> branch(depth);
        case 19 -> unboxBehindBranch();
        default -> loop(depth);
      }
    }
  }

  private Node integer(int depth) {
    if (depth == 0) {
      return random.nextInt(3) == 0 ? constant() : variable(0, floats);
    }
    int less = random.nextInt(depth);
    return switch (random.nextInt(14)) {
      case 0 -> divide(less);
      case 1 ->
          add(pick(Op.SIGN_EXTEND, Op.ZERO_EXTEND), Type.INT, integer(less))
              .setImmediate(8 << random.nextInt(3));
      case 2 -> add(Op.LEADING_ZEROS, Type.INT, integer(less));
      case 3 -> add(Op.SELECT, Type.INT, condition(less), integer(less), integer(less));
      case 4 -> condition(less);
      case 5 -> add(Op.FLOAT_TO_INT, Type.INT, floating(less));
      case 6 -> add(Op.FLOAT_TO_BITS, Type.INT, add(Op.FLOAT_ABS, Type.FLOAT, floating(less)));
      case 7, 8 -> loadScratch(pick(Width.U8, Width.U32, Width.I64));
      case 9 -> rotation(less);
      default -> add(pick(INTEGER_OPS), Type.INT, integer(less), integer(random.nextInt(depth)));
    };
  }

  /** Two shifts that make a rotation, or just miss it. */
  private Node rotation(int depth) {
    int bits = pick(Integer.SIZE, Long.SIZE);
    int count = random.nextInt(bits);
    Node value = sometimesMasked(integer(depth));
    Node up = sometimesMasked(add(Op.SHIFT_LEFT, Type.INT, value, graph.constant(count)));
    Node rest = graph.constant(bits - count + pick(0, 0, 0, 1));
    Node down = add(Op.SHIFT_RIGHT_UNSIGNED, Type.INT, value, rest);
    Node terms = random.nextInt(3) == 0 ? add(pick(Op.OR, Op.XOR), Type.INT, up, integer(0)) : up;
    return sometimesMasked(add(pick(Op.OR, Op.XOR), Type.INT, terms, down));
  }

  private Node sometimesMasked(Node value) {
    return random.nextBoolean()
        ? value
        : add(Op.AND, Type.INT, value, graph.constant(0xFFFF_FFFFL));
  }

  private Node divide(int depth) {
    Node divisor = integer(depth);
    if (!divisor.isConstant() || divisor.isConstant(0)) {
      divisor = add(Op.OR, Type.INT, divisor, graph.constant(1));
    }
    return add(pick(Op.DIVIDE, Op.REMAINDER), Type.INT, integer(depth), divisor);
  }

  private Node floating(int depth) {
    if (depth == 0) {
      return random.nextInt(4) == 0
          ? graph.floatConstant(FLOATS[random.nextInt(FLOATS.length)])
          : variable(floats, words);
    }
    int less = random.nextInt(depth);
    return switch (random.nextInt(8)) {
      case 0 -> add(pick(FLOAT_FUNCTIONS), Type.FLOAT, floating(less));
      case 1, 2 -> add(Op.INT_TO_FLOAT, Type.FLOAT, integer(less));
      case 3 -> add(Op.SELECT, Type.FLOAT, condition(less), floating(less), floating(less));
      case 4 -> loadScratch(Width.F64);
      default -> add(pick(FLOAT_OPS), Type.FLOAT, floating(less), floating(less));
    };
  }

  private Node word(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 8)) {
      case 0 -> variable(words, objects);
      case 1 -> object();
      case 2 -> graph.constant(pick(Word.NIL, Word.TRUE, Word.ofSmallInteger(5), Word.ofFloat(1)));
      case 3, 4 -> add(Op.BOX_INTEGER, Type.VALUE, integer(depth - 1));
      case 5 -> add(Op.BOX_FLOAT, Type.VALUE, floating(depth - 1));
      case 6 -> add(Op.SELECT, Type.VALUE, condition(0), word(depth - 1), word(depth - 1));
      default -> add(Op.LOAD, Type.VALUE, field()).setPayload(FIELD);
    };
  }

  private Node condition(int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 9)) {
      case 0, 1, 2 -> add(pick(Op.EQUAL, Op.LESS, Op.BELOW), Type.INT, integer(depth), integer(0));
      case 3 -> {
        Op comparison = pick(Op.FLOAT_EQUAL, Op.FLOAT_LESS, Op.FLOAT_LESS_EQUAL);
        yield add(comparison, Type.INT, floating(depth), floating(0));
      }
      case 4 -> add(pick(Op.IS_INTEGER, Op.IS_FLOAT), Type.INT, word(depth));
      case 5 -> add(Op.EQUAL, Type.INT, object(), object());
      case 6 -> {
        Node masked = add(Op.AND, Type.INT, integer(depth), integer(0));
        yield add(Op.EQUAL, Type.INT, masked, graph.constant(0));
      }
      case 7 -> add(Op.XOR, Type.INT, condition(depth - 1), graph.constant(1));
      default -> add(pick(Op.AND, Op.OR), Type.INT, condition(depth - 1), condition(depth - 1));
    };
  }

  private Node object() {
    return random.nextInt(5) == 0 ? heapConstant() : variable(objects, pointer);
  }

  private Node allocate() {
    Node[] fields = {word(1), word(1), word(0), word(0)};
    Node object = add(Op.ALLOCATE, Type.VALUE, graph.constant(SIZE));
    long[] header = {KIND, 0, Header.RECORD, SIZE / Long.BYTES};
    for (int i = 0; i < header.length; i++) {
      initialize(object, i, graph.constant(header[i]), new Access(Width.U8, Region.FIXED));
    }
    initialize(object, Header.DESCRIPTOR, constant(), new Access(Width.U32, Region.FIXED));
    initialize(object, Header.HASH, integer(0), new Access(Width.I64, Region.FIXED));
    for (int i = 0; i < FIELDS; i++) {
      initialize(object, Header.BODY + i * Long.BYTES, fields[i], FIELD);
    }
    return object;
  }

  private void initialize(Node object, int offset, Node value, Access access) {
    add(Op.STORE, Type.VOID, object, graph.constant(offset), value).setPayload(access);
  }

  /** The base and the offset of some field, then any further inputs. */
  private Node[] field(Node... more) {
    List<Node> inputs =
        new ArrayList<>(
            random.nextBoolean()
                ? List.of(variables[pointer], graph.constant(0))
                : List.of(object(), offset(Header.BODY, FIELDS, Long.BYTES)));
    inputs.addAll(List.of(more));
    return inputs.toArray(new Node[0]);
  }

  private Node offset(int start, int count, int bytes) {
    if (random.nextBoolean()) {
      return graph.constant(start + random.nextInt(count) * bytes);
    }
    Node index = add(Op.AND, Type.INT, variable(0, floats), graph.constant(count - 1));
    Node shift = graph.constant(Integer.numberOfTrailingZeros(bytes));
    return add(Op.ADD, Type.INT, add(Op.SHIFT_LEFT, Type.INT, index, shift), graph.constant(start));
  }

  private Node scratchOffset(Width width) {
    int start = Vm.LANGUAGE_FIELDS + (width == Width.F64 ? SCRATCH_BYTES : 0);
    return offset(start, 4, width.bytes());
  }

  private Node loadScratch(Width width) {
    return add(Op.LOAD, width.type(), graph.context(), scratchOffset(width))
        .setPayload(new Access(width, SCRATCH));
  }

  private void storeScratch() {
    Width width = pick(Width.U8, Width.U8, Width.U32, Width.I64, Width.F64);
    Access access = new Access(width, SCRATCH);
    Node offset = scratchOffset(width);
    Node before = add(Op.LOAD, width.type(), graph.context(), offset).setPayload(access);
    Node value = width == Width.F64 ? floating(1) : integer(random.nextInt(2));
    int use = width == Width.F64 ? 0 : random.nextInt(3);
    value = use == 1 ? add(Op.ADD, Type.INT, before, constant()) : value;
    add(Op.STORE, Type.VOID, graph.context(), offset, value).setPayload(access);
    if (use == 2) {
      set(0, floats, add(Op.XOR, Type.INT, before, integer(0)));
    }
  }

  private void derivePointer() {
    Node base = object();
    variables[pointer] = add(Op.DERIVE, Type.POINTER, base, offset(Header.BODY, FIELDS, 8));
    variables[pointer].setBase(base);
    variables[pointer + 1] = base;
  }

  private void swap() {
    int from = random.nextBoolean() ? 0 : floats;
    int to = from == 0 ? floats : words;
    Node first = variables[from];
    System.arraycopy(variables, from + 1, variables, from, to - from - 1);
    variables[to - 1] = first;
  }

  private void call() {
    Node descriptor = graph.constant(surroundings.descriptor());
    if (random.nextBoolean()) {
      descriptor = add(Op.OR, Type.INT, descriptor, descriptor);
    }
    Node[] inputs = {descriptor, word(0), graph.constant(4), word(1), word(1), word(0), object()};
    Node state = state(0.3);
    add(Op.CALL, Type.VOID, inputs).setState(state);
    Node word = incoming(random.nextInt(3));
    set(objects, pointer, incoming(3));
    set(words, objects, word);
  }

  private void callRoutine() {
    Routine routine = surroundings.routines().get(random.nextInt(surroundings.routines().size()));
    Node[] inputs = {integer(1), integer(0), floating(0)};
    Node state = state(0.3);
    set(0, floats, add(Op.CALL_ROUTINE, Type.INT, inputs).setPayload(routine).setState(state));
  }

  /** Several that share a state and seldom fail. */
  private void guards() {
    Node state = state(0.5);
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      Node hash = add(Op.REMAINDER, Type.INT, integer(1), graph.constant(101));
      guard(add(Op.EQUAL, Type.INT, hash, graph.constant(37)), 0, state);
    }
  }

  private void guard(Node condition, int expected, Node state) {
    add(Op.GUARD, Type.VOID, condition).setImmediate(expected).setPayload(REASON).setState(state);
  }

  private void unboxBehindGuard() {
    boolean isFloat = random.nextBoolean();
    Node word =
        random.nextInt(30) == 0
            ? word(1)
            : isFloat
                ? add(Op.BOX_FLOAT, Type.VALUE, floating(0))
                : add(Op.BOX_INTEGER, Type.VALUE, integer(0));
    guard(add(isFloat ? Op.IS_FLOAT : Op.IS_INTEGER, Type.INT, word), 1, state(0.5));
    unbox(word, isFloat);
  }

  private void unboxBehindBranch() {
    boolean isFloat = random.nextBoolean();
    Node word = word(1);
    Node test = add(isFloat ? Op.IS_FLOAT : Op.IS_INTEGER, Type.INT, word);
    diamond(test, () -> unbox(word, isFloat), null);
  }

  private void unbox(Node word, boolean isFloat) {
    if (isFloat) {
      set(floats, words, add(Op.UNBOX_FLOAT, Type.FLOAT, word));
    } else {
      set(0, floats, add(Op.UNBOX_INTEGER, Type.INT, word));
    }
  }

  private void branch(int depth) {
    Node test = condition(2);
    Runnable arm = () -> statements(depth + 1);
    diamond(test, arm, random.nextBoolean() ? arm : null);
    if (random.nextInt(3) == 0) {
      set(0, floats, add(Op.SELECT, Type.INT, test, integer(0), pick(test, integer(0))));
    }
  }

  /** Without a second arm, the edge to the join is critical. */
  private void diamond(Node test, Runnable first, @Nullable Runnable second) {
    Block start = block;
    Node[] before = variables.clone();
    double share = pick(0.001, 0.3, 0.5, 0.999);
    add(Op.BRANCH, Type.VOID, test);
    Block join = graph.newBlock(start.frequency());
    arm(start, share, first, join);
    Node[] afterFirst = variables;
    variables = before;
    if (second == null) {
      start.linkTo(join);
    } else {
      arm(start, 1 - share, second, join);
    }
    block = join;
    for (int i = 0; i < variables.length; i++) {
      if (variables[i] != afterFirst[i] || i >= pointer) {
        variables[i] = add(Op.PHI, typeOf(i), afterFirst[i], variables[i]);
      }
    }
    variables[pointer].setBase(variables[pointer + 1]);
  }

  private void arm(Block start, double share, Runnable body, Block join) {
    block = graph.newBlock(start.frequency() * share);
    start.linkTo(block);
    body.run();
    add(Op.JUMP, Type.VOID);
    block.linkTo(join);
  }

  private void loop(int depth) {
    Block before = block;
    add(Op.JUMP, Type.VOID);
    Block header = graph.newBlock(before.frequency() * 10);
    before.linkTo(header);
    block = header;
    Node counter = add(Op.PHI, Type.INT, graph.constant(0));
    Node[] phis = new Node[variables.length];
    for (int i = 0; i < phis.length; i++) {
      if (i >= pointer || random.nextBoolean()) {
        phis[i] = add(Op.PHI, typeOf(i), variables[i]);
        variables[i] = phis[i];
      }
    }
    phis[pointer].setBase(phis[pointer + 1]);
    statements(depth + 1);
    Node next = add(Op.ADD, Type.INT, counter, graph.constant(1));
    add(Op.BRANCH, Type.VOID, add(Op.LESS, Type.INT, next, graph.constant(1 + random.nextInt(3))));
    block.linkTo(header);
    counter.addInput(next);
    for (int i = 0; i < phis.length; i++) {
      if (phis[i] != null) {
        phis[i].addInput(variables[i]);
      }
    }
    Block after = graph.newBlock(before.frequency());
    block.linkTo(after);
    block = after;
  }

  /** Two frames with this share of the variables, and two virtual objects in a cycle. */
  private Node state(double share) {
    List<Node> inner = new ArrayList<>();
    List<Node> outer = new ArrayList<>();
    for (int i = 0; i < pointer; i++) {
      if (random.nextDouble() < share) {
        (random.nextBoolean() ? inner : outer).add(boxed(i));
      }
    }
    if (random.nextInt(3) == 0) {
      Node first = virtualObject(object());
      Node second = virtualObject(first);
      first.setInput(first.inputCount() - 1, second);
      inner.add(first);
      outer.add(second);
    }
    Node caller = graph.newNode(Op.STATE, Type.VOID, outer.toArray(new Node[0]));
    return graph
        .newNode(Op.STATE, Type.VOID, inner.toArray(new Node[0]))
        .setPayload("inner " + budget)
        .setState(caller.setPayload("outer"));
  }

  private Node virtualObject(Node last) {
    int[] offsets = {Header.KIND, Header.FLAGS, Header.FORMAT, Header.WORDS, 4, 8, 16, 24, 32, 40};
    Width[] widths = {
      Width.U8,
      Width.U8,
      Width.U8,
      Width.U8,
      Width.U32,
      Width.I64,
      Width.VALUE,
      Width.VALUE,
      Width.VALUE,
      Width.VALUE
    };
    Node zero = graph.constant(0);
    Node[] fields = {
      graph.constant(KIND),
      zero,
      zero,
      graph.constant(SIZE / Long.BYTES),
      integer(0),
      integer(0),
      boxed(random.nextInt(pointer)),
      boxed(random.nextInt(pointer)),
      word(0),
      last
    };
    return graph
        .newNode(Op.VIRTUAL_OBJECT, Type.VALUE, fields)
        .setPayload(new VirtualLayout(SIZE, offsets, widths));
  }

  private Node boxed(int index) {
    Node variable = variables[index];
    return index >= words
        ? variable
        : graph.newNode(index < floats ? Op.BOX_INTEGER : Op.BOX_FLOAT, Type.VALUE, variable);
  }

  private Type typeOf(int index) {
    if (index < words) {
      return index < floats ? Type.INT : Type.FLOAT;
    }
    return index == pointer ? Type.POINTER : Type.VALUE;
  }

  private Node incoming(int index) {
    return add(Op.INCOMING, Type.VALUE).setImmediate(Convention.FIRST_VALUE + index);
  }

  private Node heapConstant() {
    return graph.heapConstant(new HeapObject(surroundings.objectSlot(), KIND, 0));
  }

  private Node constant() {
    return graph.constant(INTEGERS[random.nextInt(INTEGERS.length)]);
  }

  private Node variable(int from, int to) {
    return variables[random.nextInt(from, to)];
  }

  private void set(int from, int to, Node value) {
    variables[random.nextInt(from, to)] = value;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Node add(Op op, Type type, Node... inputs) {
    return block.add(graph.newNode(op, type, inputs));
  }
}
