package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.loops.LoopRemarks;
import dev.perigee.jit.loops.LoopSize;
import dev.perigee.jit.loops.Remarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies the first iteration of an innermost loop in which an integer turns into a float, as a sum
 * that starts at {@code 0} does. The loop that remains has floats alone, and can be unboxed.
 * Likewise where each iteration replaces an object: the loop then starts with a new one, which
 * escape analysis can keep virtual.
 */
final class Peeling {
  private static final int MAX_SIZE = 320;
  private static final int MAX_LOOPS = 8;

  private final Graph graph;
  private final Loop loop;
  private final Block header;
  private final Block preheader;
  private final SsaRepair repair;
  private final Map<Node, Node> copies = new HashMap<>();
  private final Map<Block, Block> twins = new HashMap<>();

  private Peeling(Graph graph, Loop loop) {
    this.graph = graph;
    this.loop = loop;
    header = loop.header();
    preheader = Objects.requireNonNull(loop.preheader());
    repair = new SsaRepair(graph);
  }

  /** Must precede escape analysis, since states are copied without their virtual objects. */
  static boolean run(Graph graph, Remarks remarks) {
    int peeled = 0;
    while (peeled < MAX_LOOPS && peelOne(graph, remarks)) {
      peeled++;
    }
    return peeled > 0;
  }

  private static boolean peelOne(Graph graph, Remarks remarks) {
    for (Loop loop : new Loops(graph, new Dominators(graph)).all()) {
      Node phi = changingPhi(loop);
      if (phi != null && LoopSize.of(loop) <= MAX_SIZE) {
        new LoopRemarks(remarks, loop).applied(phi, "peel the first iteration");
        new Peeling(graph, loop).peel();
        return true;
      }
    }
    return false;
  }

  private static @Nullable Node changingPhi(Loop loop) {
    if (!loop.children().isEmpty() || loop.preheader() == null || loop.latches().size() != 1) {
      return null;
    }
    int entry = loop.header().predecessors().indexOf(loop.preheader());
    for (Node phi : loop.header().phis()) {
      Node first = phi.input(entry);
      boolean isInteger =
          first.op() == Op.BOX_INTEGER
              || first.isConstant() && Word.isSmallInteger(first.immediate());
      Node next = phi.input(1 - entry);
      if (phi.type() == Type.VALUE
          && (isInteger && next.op() == Op.BOX_FLOAT
              || first.op() != Op.ALLOCATE && isOnlyCarried(next, loop))) {
        return phi;
      }
    }
    return null;
  }

  /** Whether a value is an object that the loop makes, and neither stores nor passes to a call. */
  private static boolean isOnlyCarried(Node value, Loop loop) {
    if (value.op() != Op.ALLOCATE || !loop.contains(value.block())) {
      return false;
    }
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        boolean passesOn =
            node.op() == Op.STORE || node.op() == Op.CALL || node.op() == Op.CALL_ROUTINE;
        for (int i = node.op() == Op.STORE ? 2 : 0; passesOn && i < node.inputCount(); i++) {
          if (node.input(i) == value
              || node.input(i).op() == Op.PHI && node.input(i).type() == Type.VALUE) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private void peel() {
    int entry = header.predecessors().indexOf(preheader);
    double share = header.frequency() == 0 ? 0 : preheader.frequency() / header.frequency();
    for (Block block : loop.blocks()) {
      twins.put(block, graph.newBlock(block.frequency() * share));
    }
    Block again = graph.newBlock(preheader.frequency());
    for (Node phi : header.phis()) {
      define(phi, phi.input(entry), twins.get(header));
    }
    for (Block block : loop.blocks()) {
      copyNodes(block);
      copyEdges(block, again);
    }
    preheader.successors().set(0, twins.get(header));
    twins.get(header).predecessors().add(preheader);
    List<Node> starts = new ArrayList<>();
    for (Node phi : header.phis()) {
      starts.add(copyOf(phi.input(1 - entry)));
    }
    for (int i = 0; i < starts.size(); i++) {
      header.phis().get(i).setInput(entry, starts.get(i));
    }
    addCheckpoint(again, starts);
    again.add(graph.newNode(Op.JUMP, Type.VOID));
    again.successors().add(header);
    header.predecessors().set(entry, again);
    repair.run();
  }

  private void copyNodes(Block block) {
    Block twin = twins.get(block);
    List<Node> nodes = new ArrayList<>(block == header ? List.of() : block.phis());
    nodes.addAll(block.nodes());
    for (Node node : nodes) {
      define(node, twin.add(copy(node)), twin);
    }
  }

  private void copyEdges(Block block, Block again) {
    Block twin = twins.get(block);
    for (Block from : block == header ? List.<Block>of() : block.predecessors()) {
      twin.predecessors().add(twins.get(from));
    }
    for (Block to : block.successors()) {
      if (to == header) {
        twin.linkTo(again);
      } else if (loop.contains(to)) {
        twin.successors().add(twins.get(to));
      } else {
        for (Node phi : to.phis()) {
          phi.addInput(copyOf(phi.input(to.predecessors().indexOf(block))));
        }
        twin.linkTo(to);
      }
    }
  }

  /** The state of the header's poll, as the second iteration starts, lets guards move out. */
  private void addCheckpoint(Block again, List<Node> starts) {
    copies.clear();
    for (int i = 0; i < starts.size(); i++) {
      copies.put(header.phis().get(i), starts.get(i));
    }
    for (Node node : header.nodes()) {
      if (node.op() == Op.POLL) {
        again.add(graph.newNode(Op.CHECKPOINT, Type.VOID).setState(copy(node).state()));
      }
      if (node.op().kind() != Op.Kind.PURE) {
        return;
      }
      copies.put(node, again.add(copy(node)));
    }
  }

  private void define(Node original, Node copy, Block block) {
    copies.put(original, copy);
    if (original.type() != Type.VOID) {
      repair.define(original, block, copy);
    }
  }

  private Node copyOf(Node node) {
    return copies.getOrDefault(node, node);
  }

  private Node copy(Node node) {
    Node[] inputs = node.inputs();
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = copyOf(inputs[i]);
    }
    Node state = node.state();
    return Edits.copy(graph, node, inputs).setState(state == null ? null : copy(state));
  }
}
