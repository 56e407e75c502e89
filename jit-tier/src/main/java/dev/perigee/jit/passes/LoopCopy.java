package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Copies blocks of an innermost loop with one latch. The copies leave by the loop's own exits; the
 * caller leads edges into them, and then calls {@link #finish}.
 *
 * <p>States are copied without virtual objects, so this must precede escape analysis.
 */
final class LoopCopy {
  private final Graph graph;
  private final Loop loop;
  private final Block header;
  private final SsaRepair repair;
  private final Map<Node, Node> copies = new HashMap<>();
  private final Map<Block, Block> twins = new HashMap<>();
  private final List<Block> blocks;

  /** The blocks are in the loop's order and include all that follow them in an iteration. */
  LoopCopy(Graph graph, Loop loop, List<Block> blocks, double share) {
    this.graph = graph;
    this.loop = loop;
    this.blocks = blocks;
    header = loop.header();
    repair = new SsaRepair(graph);
    for (Block block : blocks) {
      twins.put(block, graph.newBlock(block.frequency() * share));
    }
  }

  static boolean isPossible(Loop loop) {
    return loop.children().isEmpty() && loop.preheader() != null && loop.latches().size() == 1;
  }

  Block twin(Block block) {
    return Objects.requireNonNull(twins.get(block));
  }

  private Node copyOf(Node node) {
    return copies.getOrDefault(node, node);
  }

  /** Says what a phi of the header is in the copy. */
  void start(Node phi, Node value) {
    define(phi, value, twin(header));
  }

  /** The copy of the back edge goes to {@code again}, whose phis the caller extends. */
  void copyBody(Block again) {
    for (Block block : blocks) {
      copyNodes(block);
      copyEdges(block, again);
    }
  }

  /** The values that the copy of the back edge brings for the header's phis. */
  List<Node> nextValues() {
    int back = header.predecessors().indexOf(loop.latches().getFirst());
    List<Node> values = new ArrayList<>();
    for (Node phi : header.phis()) {
      values.add(copyOf(phi.input(back)));
    }
    return values;
  }

  /**
   * Appends a poll or a checkpoint in the state of the header's poll, if it has one, for an
   * iteration that starts with these values.
   */
  void addStart(Op op, Block block, List<Node> values) {
    Map<Node, Node> known = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      known.put(header.phis().get(i), values.get(i));
    }
    for (Node node : header.nodes()) {
      if (node.op() == Op.POLL) {
        block.add(graph.newNode(op, Type.VOID).setState(copy(node, known).state()));
      }
      if (node.op().kind() != Op.Kind.PURE) {
        return;
      }
      known.put(node, block.add(copy(node, known)));
    }
  }

  /** Makes a new block the preheader; the old one has been led elsewhere. */
  void enterFrom(Block block, Block oldPreheader, List<Node> values) {
    int entry = header.predecessors().indexOf(oldPreheader);
    for (int i = 0; i < values.size(); i++) {
      header.phis().get(i).setInput(entry, values.get(i));
    }
    addStart(Op.CHECKPOINT, block, values);
    block.add(graph.newNode(Op.JUMP, Type.VOID));
    block.successors().add(header);
    header.predecessors().set(entry, block);
  }

  void finish() {
    ControlFlow.removeUnreachable(graph);
    repair.run();
  }

  private void copyNodes(Block block) {
    Block twin = twin(block);
    for (Node phi : block == header ? List.<Node>of() : block.phis()) {
      Node copy = twin.add(copy(phi, copies));
      for (int edge = copy.inputCount() - 1; edge >= 0; edge--) {
        if (!twins.containsKey(block.predecessors().get(edge))) {
          copy.removeInput(edge);
        }
      }
      define(phi, copy, twin);
    }
    for (Node node : block.nodes()) {
      define(node, twin.add(copy(node, copies)), twin);
    }
  }

  private void copyEdges(Block block, Block again) {
    Block twin = twin(block);
    for (Block from : block == header ? List.<Block>of() : block.predecessors()) {
      if (twins.containsKey(from)) {
        twin.predecessors().add(twin(from));
      }
    }
    for (Block to : List.copyOf(block.successors())) {
      if (to == header) {
        twin.linkTo(again);
      } else if (loop.contains(to)) {
        twin.successors().add(twin(to));
      } else {
        for (Node phi : to.phis()) {
          phi.addInput(copyOf(phi.input(to.predecessors().indexOf(block))));
        }
        twin.linkTo(to);
        double share = block.frequency() == 0 ? 0 : twin.frequency() / block.frequency();
        Edits.split(graph, twin, to, to.frequency() * share);
        Edits.split(graph, block, to, to.frequency());
      }
    }
  }

  /** Where the copy has several ways in, a use is left for the repair to settle. */
  private void define(Node original, Node copy, Block block) {
    if (twins.containsKey(header)) {
      copies.put(original, copy);
    }
    if (original.type() != Type.VOID) {
      repair.define(original, block, copy);
    }
  }

  private Node copy(Node node, Map<Node, Node> known) {
    Node[] inputs = node.inputs();
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = known.getOrDefault(inputs[i], inputs[i]);
    }
    Node state = node.state();
    return Edits.copy(graph, node, inputs).setState(state == null ? null : copy(state, known));
  }
}
