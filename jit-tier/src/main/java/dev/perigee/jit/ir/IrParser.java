package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Region;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the text that {@link Printer} writes; bad text is an {@link IllegalArgumentException}.
 *
 * <p>Text written by hand may say less. Any word names a node or a block, and names like {@code v7}
 * and {@code b2} keep their numbers. The first line is optional. Predecessors that are not listed
 * come in the order of their jumps. A region gets an id if it has none, a reason's action defaults
 * to {@code recompile}, and a guard needs no reason. A state's payload becomes a string, and a
 * routine one that has only a name and effects.
 */
public final class IrParser {
  /** A graph, and its nodes and blocks by the names that the text gave them. */
  public record Parsed(Graph graph, Map<String, Node> nodes, Map<String, Block> blocks) {}

  private record NativeStandIn(String name, long writes) implements Routine.Native {
    @Override
    public long address() {
      throw new IllegalStateException(name + " was parsed and has no code");
    }
  }

  private record JavaStandIn(String name, long writes) implements Routine.Java {
    @Override
    public long invoke(long[] arguments) {
      throw new IllegalStateException(name + " was parsed and has no code");
    }
  }

  /** A node whose operands are read once every name is known. */
  private record Pending(Node node, Block block, Tokens rest, boolean typed) {}

  private final Graph graph;
  private final Map<String, ? extends Routine> routines;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Block> blocks = new HashMap<>();
  private final Map<String, Region> regions = new HashMap<>();
  private final Map<Block, Tokens> headers = new LinkedHashMap<>();
  private final List<Pending> pending = new ArrayList<>();
  private int nextRegionId = Region.FIRST_LANGUAGE_ID;

  private IrParser(Graph graph, Map<String, ? extends Routine> routines) {
    this.graph = graph;
    this.routines = routines;
    for (Region region : Syntax.STANDARD_REGIONS) {
      regions.put(region.name(), region);
    }
  }

  public static Graph parse(String text) {
    return parseNamed(text, Map.of()).graph();
  }

  /** Uses the given routines, by name, in place of stand-ins. */
  public static Parsed parseNamed(String text, Map<String, ? extends Routine> routines) {
    List<Tokens> lines = new ArrayList<>();
    int number = 0;
    for (String line : text.split("\n", -1)) {
      Tokens tokens = new Tokens(line, ++number);
      if (!tokens.atEnd()) {
        lines.add(tokens);
      }
    }
    if (lines.isEmpty()) {
      throw new IllegalArgumentException("no graph in the text");
    }
    IrParser parser = new IrParser(start(lines, routines), routines);
    parser.read(lines);
    return new Parsed(parser.graph, parser.nodes, parser.blocks);
  }

  private static Graph start(List<Tokens> lines, Map<String, ? extends Routine> routines) {
    Tokens first = lines.getFirst();
    boolean isHelper = first.accept("helper");
    if (!isHelper && !first.accept("function")) {
      return new Graph("unnamed", null);
    }
    lines.removeFirst();
    String name = first.text();
    first.expectEnd();
    Routine helper = routines.containsKey(name) ? routines.get(name) : new NativeStandIn(name, -1);
    return new Graph(name, isHelper ? helper : null);
  }

  private void read(List<Tokens> lines) {
    reserveNumberedNames(lines);
    Block block = null;
    for (Tokens line : lines) {
      if (line.endsWith(":")) {
        block = declareBlock(line);
      } else if (block == null) {
        throw line.error("expected a block");
      } else {
        declareNode(block, line);
      }
    }
    if (block == null) {
      throw new IllegalArgumentException("no block in the text");
    }
    pending.forEach(this::finishNode);
    headers.forEach(this::finishBlock);
    graph.blocks().clear();
    graph.blocks().addAll(headers.keySet());
  }

  /** Uses up the ids that the text has chosen, so that the graph hands out only others. */
  private void reserveNumberedNames(List<Tokens> lines) {
    for (Tokens line : lines) {
      line.accept("~");
      while (graph.nodeCount() <= number(line.peek(), 'v')) {
        graph.newNode(Op.CONSTANT, Type.INT);
      }
      while (graph.blockCount() <= number(line.peek(), 'b')) {
        graph.newBlock(1);
      }
      line.rewind();
    }
  }

  /** The number in a name such as v7, or -1. */
  private static int number(String name, char prefix) {
    return name.matches(prefix + "(0|[1-9][0-9]{0,6})") ? Integer.parseInt(name.substring(1)) : -1;
  }

  private Block declareBlock(Tokens line) {
    String name = line.text();
    int id = number(name, 'b');
    Block block = id < 0 ? graph.newBlock(1) : graph.blocks().get(id);
    if (blocks.put(name, block) != null) {
      throw line.error(name + " is defined twice");
    }
    headers.put(block, line);
    return block;
  }

  private void finishBlock(Block block, Tokens line) {
    if (line.accept("<-")) {
      List<Block> order = blockList(line);
      List<Block> linked = block.predecessors();
      if (!sorted(order).equals(sorted(linked))) {
        throw line.error("the predecessors differ from the blocks that jump here");
      }
      linked.clear();
      linked.addAll(order);
    }
    if (line.accept("*")) {
      block.setFrequency(line.real());
    }
    line.expect(":");
    line.expectEnd();
  }

  private static List<Block> sorted(List<Block> list) {
    return list.stream().sorted(Comparator.comparingInt(Block::id)).toList();
  }

  private List<Block> blockList(Tokens line) {
    List<Block> list = new ArrayList<>();
    do {
      list.add(find(blocks, line));
    } while (line.accept(","));
    return list;
  }

  private static <T> T find(Map<String, T> names, Tokens line) {
    String name = line.text();
    T found = names.get(name);
    if (found == null) {
      throw line.error(name + " is not defined");
    }
    return found;
  }

  private void declareNode(Block block, Tokens line) {
    boolean floats = line.accept("~");
    String name = null;
    Type type = null;
    if (line.contains("=")) {
      name = line.text();
      type = line.accept(":") ? line.constant(Type.class) : null;
      line.expect("=");
    }
    Op op = line.constant(Op.class);
    int id = name == null ? -1 : number(name, 'v');
    Node node = id > 0 ? new Node(id, op, Type.VOID, new Node[0]) : graph.newNode(op, Type.VOID);
    if (name != null && nodes.put(name, node) != null) {
      throw line.error(name + " is defined twice");
    }
    if (type != null) {
      node.setType(type);
    }
    if (!floats && op.kind() != Op.Kind.FLOATING) {
      block.add(node);
    }
    pending.add(new Pending(node, block, line, type != null));
  }

  private void finishNode(Pending entry) {
    Node node = entry.node();
    Tokens line = entry.rest();
    if (line.accept("[")) {
      node.setPayload(payload(node.op(), line));
      line.expect("]");
    } else if (node.op() == Op.GUARD || node.op() == Op.DEOPTIMIZE) {
      node.setPayload(new Reason("", Reason.Action.RECOMPILE));
    } else if (node.op() == Op.STATE) {
      node.setPayload("");
    }
    if (line.atWord()) {
      do {
        node.addInput(operand(line));
      } while (line.accept(","));
    }
    if (line.accept("#")) {
      node.setImmediate(line.integer());
    }
    if (line.accept("@")) {
      node.setState(operand(line));
    }
    if (line.accept("^")) {
      node.setBase(operand(line));
    }
    if (line.accept("->")) {
      blockList(line).forEach(entry.block()::linkTo);
    }
    line.expectEnd();
    if (!entry.typed()) {
      node.setType(Syntax.usualType(node.op(), node.immediate(), node.payload()));
    }
  }

  private Node operand(Tokens line) {
    if (line.accept("context")) {
      return graph.context();
    }
    if (line.accept("float")) {
      line.expect("(");
      long bits = line.integer();
      line.expect(")");
      return graph.floatConstant(Double.longBitsToDouble(bits));
    }
    if (line.accept("heap")) {
      line.expect("(");
      int slot = (int) line.integer();
      int kind = line.accept(",") ? (int) line.integer() : 0;
      int descriptor = line.accept(",") ? (int) line.integer() : 0;
      line.expect(")");
      return graph.heapConstant(new HeapObject(slot, kind, descriptor));
    }
    String next = line.peek();
    if (next.startsWith("-") || !next.isEmpty() && Character.isDigit(next.charAt(0))) {
      return next.contains(".") ? graph.floatConstant(line.real()) : graph.constant(line.integer());
    }
    return find(nodes, line);
  }

  private Object payload(Op op, Tokens line) {
    return switch (op) {
      case LOAD, STORE -> new Access(line.constant(Access.Width.class), region(line));
      case GUARD, DEOPTIMIZE ->
          new Reason(
              line.text(),
              line.atWord() ? line.constant(Reason.Action.class) : Reason.Action.RECOMPILE);
      case CALL_ROUTINE -> routine(line);
      case VECTOR -> line.constant(VectorOp.class);
      case VIRTUAL_OBJECT -> layout(line);
      default -> line.text();
    };
  }

  private Region region(Tokens line) {
    String name = line.text();
    Region known = regions.get(name);
    Region region;
    if (line.accept(":")) {
      region = new Region(name, (int) line.integer(), line.accept("!"), 0);
    } else {
      boolean immutable = line.accept("!");
      region = known != null ? known : new Region(name, nextRegionId, immutable, 0);
    }
    regions.putIfAbsent(name, region);
    nextRegionId = Math.max(nextRegionId, region.id() + 1);
    return line.accept("/") ? region.withPart((int) line.integer()) : region;
  }

  private Routine routine(Tokens line) {
    String name = line.text();
    boolean isJava = !line.accept("native") && line.accept("java");
    long writes = line.atWord() ? line.integer() : 0;
    if (routines.containsKey(name)) {
      return routines.get(name);
    }
    return isJava ? new JavaStandIn(name, writes) : new NativeStandIn(name, writes);
  }

  private static VirtualLayout layout(Tokens line) {
    int size = (int) line.integer();
    List<Integer> offsets = new ArrayList<>();
    List<Access.Width> widths = new ArrayList<>();
    while (line.atWord()) {
      offsets.add((int) line.integer());
      line.expect(":");
      widths.add(line.constant(Access.Width.class));
    }
    return new VirtualLayout(
        size,
        offsets.stream().mapToInt(Integer::intValue).toArray(),
        widths.toArray(new Access.Width[0]));
  }
}
