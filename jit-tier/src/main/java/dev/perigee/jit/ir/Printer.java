package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Region;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a graph as text, which {@link IrParser} reads back. A graph need not be valid to print.
 *
 * <pre>
 * function sum                           ; or: helper sum
 * b0:
 *   v1 = incoming #2                     ; #immediate, left out if zero
 *   jump -&gt; b1
 * b1 &lt;- b0, b2 *10.0:                    ; predecessors, and the frequency unless it is 1
 *   v2:float = phi 0.0, v7               ; the type, unless it is the operation's usual one
 *   v3 = load[u32 length:5] v1, 12       ; width, region:id, ! if immutable, /part
 *   ~v4 = box_float v2                   ; in no block, since only states use it
 *   v5 = state["pc 4"] v1, v4 &#64;v9        ; &#64;state: for a state, its caller's
 *   v6 = virtual_object[24 0:u8 16:value] 2, heap(64, 2, 0)
 *   guard["too long" recompile] v8 #1 &#64;v5
 *   v10 = derive v1, 16 ^v1              ; ^base
 *   v11:int = call_routine["hash" native 0x10] context, v1
 *   branch v8 -&gt; b2, b3
 * </pre>
 */
public final class Printer {
  private static final long LARGEST_DECIMAL = 1L << 32;

  private final StringBuilder out = new StringBuilder();

  /** The nodes that have a line of their own, or will get one when their block is reached. */
  private final BitSet defined = new BitSet();

  private Printer() {}

  public static String print(Graph graph) {
    Printer printer = new Printer();
    printer.graph(graph);
    return printer.out.toString();
  }

  /** The line that defines one node, without a terminator's targets. */
  public static String print(Node node) {
    Printer printer = new Printer();
    printer.definition(node);
    return printer.out.toString();
  }

  private void graph(Graph graph) {
    for (Block block : graph.blocks()) {
      block.phis().forEach(phi -> defined.set(phi.id()));
      block.nodes().forEach(node -> defined.set(node.id()));
    }
    out.append(graph.helper() == null ? "function " : "helper ");
    name(graph.name());
    out.append('\n');
    for (Block block : graph.blocks()) {
      block(block);
    }
  }

  private void block(Block block) {
    out.append(block);
    blocks(" <- ", block.predecessors());
    if (block.frequency() != 1) {
      out.append(" *").append(block.frequency());
    }
    out.append(":\n");
    for (Node phi : block.phis()) {
      line("  ", phi, List.of());
    }
    for (Node node : block.nodes()) {
      line("  ", node, node.op().kind() == Op.Kind.TERMINATOR ? block.successors() : List.of());
    }
  }

  private void line(String prefix, Node node, List<Block> targets) {
    defineIfFloating(node.state());
    for (int i = 0; i < node.inputCount(); i++) {
      defineIfFloating(node.input(i));
    }
    out.append(prefix);
    definition(node);
    blocks(" -> ", targets);
    out.append('\n');
  }

  private void defineIfFloating(@Nullable Node node) {
    if (node != null && !defined.get(node.id()) && !isInline(node)) {
      defined.set(node.id());
      line(node.op().kind() == Op.Kind.FLOATING ? "  " : "  ~", node, List.of());
    }
  }

  private static boolean isInline(Node node) {
    return node.op() == Op.CONSTANT || node.op() == Op.HEAP_CONSTANT || node.op() == Op.CONTEXT;
  }

  private void blocks(String prefix, List<Block> blocks) {
    for (int i = 0; i < blocks.size(); i++) {
      out.append(i == 0 ? prefix : ", ").append(blocks.get(i));
    }
  }

  private void definition(Node node) {
    Type usual = Syntax.usualType(node.op(), node.immediate(), node.payload());
    if (node.type() != usual) {
      out.append(node).append(':').append(Syntax.word(node.type())).append(" = ");
    } else if (usual != Type.VOID || node.op() == Op.STATE) {
      out.append(node).append(" = ");
    }
    out.append(Syntax.word(node.op()));
    Object payload = node.payload();
    if (payload != null) {
      out.append('[');
      payload(payload);
      out.append(']');
    }
    for (int i = 0; i < node.inputCount(); i++) {
      operand(i == 0 ? " " : ", ", node.input(i));
    }
    if (node.immediate() != 0) {
      out.append(" #").append(node.immediate());
    }
    operand(" @", node.state());
    operand(" ^", node.base());
  }

  private void operand(String prefix, @Nullable Node node) {
    if (node == null) {
      return;
    }
    out.append(prefix);
    switch (node.op()) {
      case CONSTANT -> constant(node);
      case CONTEXT -> out.append("context");
      case HEAP_CONSTANT -> {
        HeapObject object = node.payload(HeapObject.class);
        out.append("heap(").append(object.slot()).append(", ").append(object.kind());
        out.append(", ").append(object.descriptor()).append(')');
      }
      default -> out.append(node);
    }
  }

  private void constant(Node node) {
    long bits = node.immediate();
    if (node.type() != Type.FLOAT) {
      out.append(-LARGEST_DECIMAL <= bits && bits <= LARGEST_DECIMAL ? bits : hex(bits));
    } else if (Double.isFinite(Double.longBitsToDouble(bits))) {
      out.append(Double.longBitsToDouble(bits));
    } else {
      out.append("float(").append(hex(bits)).append(')');
    }
  }

  private static String hex(long bits) {
    return "0x" + Long.toHexString(bits);
  }

  private void payload(Object payload) {
    switch (payload) {
      case Access access -> {
        out.append(Syntax.word(access.width())).append(' ');
        region(access.region());
      }
      case VectorOp op -> out.append(Syntax.word(op));
      case Reason reason -> {
        quote(reason.text());
        out.append(' ').append(Syntax.word(reason.action()));
      }
      case Routine routine -> {
        quote(routine.name());
        out.append(routine instanceof Routine.Java ? " java " : " native ");
        out.append(hex(routine.writes()));
      }
      case VirtualLayout layout -> {
        out.append(layout.size());
        for (int i = 0; i < layout.offsets().length; i++) {
          out.append(' ').append(layout.offsets()[i]);
          out.append(':').append(Syntax.word(layout.widths()[i]));
        }
      }
      default -> quote(payload.toString());
    }
  }

  private void region(Region region) {
    name(region.name());
    if (!Syntax.STANDARD_REGIONS.contains(region.withPart(0))) {
      out.append(':').append(region.id()).append(region.immutable() ? "!" : "");
    }
    if (region.part() != 0) {
      out.append('/').append(region.part());
    }
  }

  private void name(String name) {
    if (!name.isEmpty() && name.chars().allMatch(Character::isLetterOrDigit)) {
      out.append(name);
    } else {
      quote(name);
    }
  }

  private void quote(String text) {
    out.append('"');
    out.append(text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"));
    out.append('"');
  }
}
