package dev.perigee.jit.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuilderTest {
  private static final int EXPRESSIONS = Integer.getInteger("perigee.programs", 100) * 20;
  private static final long[] NUMBERS = {
    0,
    1,
    -1,
    2,
    3,
    7,
    8,
    31,
    32,
    63,
    64,
    255,
    -128,
    0xFFFF_FFFFL,
    1L << 31,
    Word.INTEGER_BIAS,
    -Word.INTEGER_BIAS,
    (1L << 53) + 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final Op[] BINARY = {
    Op.ADD,
    Op.SUBTRACT,
    Op.MULTIPLY,
    Op.AND,
    Op.OR,
    Op.XOR,
    Op.SHIFT_LEFT,
    Op.SHIFT_RIGHT,
    Op.SHIFT_RIGHT_UNSIGNED,
    Op.EQUAL,
    Op.LESS,
    Op.BELOW
  };

  @AutoClose private final ModelHeap heap = new ModelHeap();
  private final Graph graph = new Graph("folded", null);
  private final Builder builder = new Builder(graph);
  private final Node count = incoming(Type.INT, Convention.COUNT);
  private final Node word = incoming(Type.VALUE, Convention.FIRST_VALUE);

  private Node incoming(Type type, int position) {
    return graph.entry().add(graph.newNode(Op.INCOMING, type).setImmediate(position));
  }

  private Node with(Op op, Node input, long constant) {
    return builder.pure(op, input, graph.constant(constant));
  }

  @Test
  void constantOffsetsMoveOutwards() {
    Node address = with(Op.ADD, with(Op.MULTIPLY, with(Op.ADD, count, 1), 8), 16);
    assertTrue(address.input(1).isConstant(24));
    assertSame(count, address.input(0).input(0));
  }

  @Test
  void boxesCancelButMayBeWide() {
    Node box = builder.pure(Op.BOX_INTEGER, count);
    assertSame(count, builder.pure(Op.UNBOX_INTEGER, box));
    assertSame(word, builder.pure(Op.BOX_FLOAT, builder.pure(Op.UNBOX_FLOAT, word)));
    assertTrue(with(Op.EQUAL, box, Word.NIL).isConstant(0));
    assertFalse(builder.pure(Op.IS_REFERENCE, box).isConstant());
    assertFalse(builder.pure(Op.BOX_INTEGER, graph.constant(Word.INTEGER_BIAS)).isConstant());
  }

  @Test
  void aByteThatIsEncodedByHandIsAnInteger() {
    Node small = with(Op.AND, count, 255);
    Node encoded = with(Op.SUBTRACT, small, Word.INTEGER_BIAS);
    assertTrue(builder.pure(Op.IS_INTEGER, encoded).isConstant(1));
    assertSame(small, builder.pure(Op.UNBOX_INTEGER, encoded));
    Node unknown = with(Op.SUBTRACT, count, Word.INTEGER_BIAS);
    assertFalse(builder.pure(Op.IS_INTEGER, unknown).isConstant());
  }

  @Test
  void aShiftCountNeedsNoExtension() {
    Node narrow = builder.extend(Op.SIGN_EXTEND, count, Integer.SIZE);
    assertSame(count, builder.pure(Op.SHIFT_LEFT, count, narrow).input(1));
  }

  @Test
  void doublingIsAnAddition() {
    Node number = builder.pure(Op.UNBOX_FLOAT, word);
    Node twice = builder.pure(Op.FLOAT_MULTIPLY, graph.floatConstant(2), number);
    assertEquals(Op.FLOAT_ADD, twice.op());
    assertEquals(List.of(number, number), List.of(twice.inputs()));
  }

  @Test
  void theBitsOfAValueAreNotTheValue() {
    assertEquals(Type.INT, with(Op.ADD, word, 0).type());
  }

  @Test
  void onlyTheFixedHeaderOfAConstantIsKnown() {
    Node object = graph.heapConstant(new HeapObject(64, 5, 77));
    Node descriptor = graph.constant(Header.DESCRIPTOR);
    Access fixedByte = new Access(Access.Width.U8, Region.FIXED);
    assertTrue(builder.load(object, graph.constant(Header.KIND), fixedByte).isConstant(5));
    assertFalse(builder.load(object, graph.constant(Header.FLAGS), fixedByte).isConstant());
    assertTrue(
        builder
            .load(object, descriptor, new Access(Access.Width.U32, Region.FIXED))
            .isConstant(77));
    assertFalse(
        builder.load(object, descriptor, new Access(Access.Width.U32, Region.RAW)).isConstant());
  }

  @ParameterizedTest
  @CsvSource({
    "4, FLOAT_MULTIPLY",
    "-0.5, FLOAT_MULTIPLY",
    "3, FLOAT_DIVIDE",
    "0, FLOAT_DIVIDE",
    "Infinity, FLOAT_DIVIDE"
  })
  void onlyAnExactReciprocalReplacesADivision(double divisor, Op expected) {
    Node number = builder.pure(Op.UNBOX_FLOAT, word);
    assertEquals(
        expected, builder.pure(Op.FLOAT_DIVIDE, number, graph.floatConstant(divisor)).op());
  }

  /** The same random expression is built twice, once with no folding. */
  @Test
  void foldingKeepsEveryResult() {
    for (int seed = 0; seed < EXPRESSIONS; seed++) {
      Graph plain = new Expression(seed, false).finish();
      Graph folded = new Expression(seed, true).finish();
      for (long number : NUMBERS) {
        heap.reset();
        long[] arguments = {heap.box(number), heap.box(NUMBERS[seed % NUMBERS.length])};
        assertEquals(
            new IrInterpreter(heap).run(plain, arguments),
            new IrInterpreter(heap).run(folded, arguments),
            () -> number + "\n" + Printer.print(plain) + Printer.print(folded));
      }
    }
  }

  private static final class Expression {
    private final Graph graph = new Graph("expression", null);
    private final Builder builder = new Builder(graph);
    private final List<Node> values = new ArrayList<>();
    private final Random random;
    private final boolean folds;

    Expression(long seed, boolean folds) {
      random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
      this.folds = folds;
    }

    Graph finish() {
      for (int i = 0; i < 2; i++) {
        Node word = graph.newNode(Op.INCOMING, Type.VALUE).setImmediate(Convention.FIRST_VALUE + i);
        values.add(make(Op.UNBOX_INTEGER, graph.entry().add(word)));
      }
      for (int i = 0; i < 8; i++) {
        values.add(next());
      }
      List<Node> results = new ArrayList<>(values.reversed().subList(0, 4));
      results.addFirst(graph.constant(4));
      graph.entry().add(graph.newNode(Op.RETURN, Type.VOID, results.toArray(new Node[0])));
      return graph;
    }

    private Node next() {
      return switch (random.nextInt(14)) {
        case 0 ->
            extend(random.nextBoolean() ? Op.SIGN_EXTEND : Op.ZERO_EXTEND, 8 << random.nextInt(3));
        case 1 -> make(Op.SELECT, make(Op.LESS, operand(), operand()), operand(), operand());
        case 2 -> make(random.nextBoolean() ? Op.DIVIDE : Op.REMAINDER, operand(), constant(1));
        case 3 -> make(Op.FLOAT_TO_INT, make(Op.INT_TO_FLOAT, operand()));
        case 4 -> make(Op.IS_REFERENCE, make(Op.BOX_INTEGER, operand()));
        case 5 ->
            make(
                Op.EQUAL,
                make(Op.BOX_INTEGER, operand()),
                graph.constant(Word.ofSmallInteger(random.nextInt(3))));
        default -> make(BINARY[random.nextInt(BINARY.length)], operand(), operand());
      };
    }

    private Node operand() {
      return switch (random.nextInt(5)) {
        case 0, 1 -> constant(0);
        case 2 -> values.get(random.nextInt(values.size()));
        default -> values.getLast();
      };
    }

    private Node constant(int first) {
      return graph.constant(NUMBERS[random.nextInt(first, NUMBERS.length)]);
    }

    private Node extend(Op op, int bits) {
      return folds ? builder.extend(op, operand(), bits) : make(op, operand()).setImmediate(bits);
    }

    private Node make(Op op, Node... inputs) {
      return folds
          ? builder.pure(op, inputs)
          : graph.entry().add(graph.newNode(op, Syntax.usualType(op, 0, null), inputs));
    }
  }
}
