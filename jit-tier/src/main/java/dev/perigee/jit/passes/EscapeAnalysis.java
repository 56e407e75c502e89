package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Knowledge;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Partial escape analysis. An allocation of constant size stays virtual, its fields in SSA values,
 * until a path needs the object; it is built there, with its fields as they then are.
 *
 * <p>One walk in reverse postorder plans the new graph without touching the old. A loop is first
 * taken to leave the objects from before it alone; where the walk finds otherwise, it notes that a
 * field needs a phi or an object must be built before the loop, and the walk is made again.
 */
final class EscapeAnalysis {
  private static final int MAX_SIZE = 640;
  private static final int MAX_WALKS = 8;

  private final Graph graph;
  private final boolean speculate;
  private final Dominators dominators;
  private final Loops loops;
  private final PhiObjects phiObjects;
  private final LoopDemands demands = new LoopDemands();

  /** By node id: the last block, in the walk's order, at whose start the value may be live. */
  private final int[] lastUse;

  private EscapePlan plan;
  private VirtualObjects current = new VirtualObjects();
  private List<Node> code = new ArrayList<>();

  /** The states rewritten since {@link #current} last changed. */
  private final Map<Node, Node> states = new HashMap<>();

  private EscapeAnalysis(Graph graph, boolean speculate) {
    this.speculate = speculate;
    this.graph = graph;
    dominators = new Dominators(graph);
    loops = new Loops(graph, dominators);
    phiObjects = new PhiObjects(graph);
    lastUse = new int[graph.nodeCount()];
    plan = new EscapePlan(graph);
  }

  static boolean run(Graph graph, boolean speculate) {
    if (graph.helper() != null || !hasCandidate(graph)) {
      return false;
    }
    EscapeAnalysis pass = new EscapeAnalysis(graph, speculate);
    pass.findLastUses();
    for (int walks = 0; walks < MAX_WALKS; walks++) {
      if (pass.walk()) {
        pass.plan.apply();
        ControlFlow.run(graph);
        return true;
      }
    }
    return false;
  }

  private static boolean hasCandidate(Graph graph) {
    for (Block block : graph.blocks()) {
      for (Node node : block.nodes()) {
        if (isCandidate(node)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isCandidate(Node node) {
    return node.op() == Op.ALLOCATE
        && node.input(0).isConstant()
        && node.input(0).immediate() <= MAX_SIZE;
  }

  private void findLastUses() {
    for (Block block : dominators.reversePostorder()) {
      for (Node phi : block.phis()) {
        for (int i = 0; i < phi.inputCount(); i++) {
          noteUse(phi.input(i), block.predecessors().get(i));
        }
      }
      Node previous = null;
      for (Node node : block.nodes()) {
        noteUses(node, block);
        for (Node state = node.state(); state != null && state != previous; state = state.state()) {
          noteUses(state, block);
        }
        previous = node.state() == null ? previous : node.state();
      }
    }
  }

  private void noteUses(Node user, Block block) {
    for (int i = 0; i < user.inputCount(); i++) {
      noteUse(user.input(i), block);
    }
  }

  private void noteUse(Node used, Block user) {
    Node value = phiObjects.objectOf(used);
    if (value.op() == Op.ALLOCATE || value.op() == Op.LOAD) {
      int last = dominators.index(user);
      for (Loop loop = loops.loopOf(user);
          loop != null && !loop.contains(value.block());
          loop = loop.parent()) {
        last = Math.max(last, dominators.index(loop.blocks().getLast()));
      }
      lastUse[value.id()] = Math.max(lastUse[value.id()], last);
    }
  }

  /** Returns whether every loop kept to what was assumed of it. */
  private boolean walk() {
    plan = new EscapePlan(graph);
    ObjectMerger merger = new ObjectMerger(graph, plan, demands, phiObjects);
    int before = demands.size();
    for (Block block : dominators.reversePostorder()) {
      code = plan.code(block);
      Loop loop = loops.headedBy(block);
      current =
          loop != null
              ? merger.enterLoop(loop)
              : merger.merge(block, lastUse, dominators.index(block));
      states.clear();
      Block next = block.successors().size() == 1 ? block.successors().getFirst() : null;
      Loop ahead = next == null ? null : loops.headedBy(next);
      boolean entersLoop = ahead != null && !ahead.contains(block);
      // A loop that has been folded away may have left its checkpoint earlier in the block.
      Node last = block.nodes().get(Math.max(block.nodes().size() - 2, 0));
      for (Node node : block.nodes()) {
        if (entersLoop && (node == last && node.op() == Op.CHECKPOINT || node.op() == Op.JUMP)) {
          merger.prepareLoop(block, next, current, code, lastUse, dominators.index(next));
          states.clear();
        }
        visit(node);
        if (speculate && loop != null && node.op() == Op.POLL) {
          merger.pinCarriedFields(loop, current, code, stateFor(node.state()));
          states.clear();
        }
      }
      merger.leave(block, current);
      if (ahead != null && !entersLoop) {
        merger.closeLoop(block, next);
      }
    }
    return demands.size() == before;
  }

  private void visit(Node node) {
    if (isCandidate(node)) {
      current.objects.put(node, VirtualObjects.Status.EMPTY);
      return;
    }
    Node[] inputs = new Node[node.inputCount()];
    boolean touchesVirtual = false;
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = plan.valueOf(node.input(i));
      touchesVirtual |= current.isVirtual(inputs[i]);
    }
    if (touchesVirtual) {
      states.clear();
      if (absorb(node, inputs)) {
        return;
      }
    }
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = current.materialize(graph, inputs[i], code);
    }
    plan.rewrite(node, inputs, stateFor(node.state()));
    code.add(node);
  }

  /** Returns whether the node could be carried out on virtual objects. */
  private boolean absorb(Node node, Node[] inputs) {
    switch (node.op()) {
      case LOAD, STORE -> {
        return current.isVirtual(inputs[0]) && inputs[1].isConstant() && access(node, inputs);
      }
      case EQUAL -> plan.replace(node, graph.constant(inputs[0] == inputs[1] ? 1 : 0));
      case IS_REFERENCE -> plan.replace(node, graph.constant(1));
      case IS_INTEGER, IS_FLOAT -> plan.replace(node, graph.constant(0));
      default -> {
        boolean testsTruth = node.op() == Op.BELOW && inputs[0].isConstant(Word.FALSE);
        if (testsTruth) {
          plan.replace(node, graph.constant(1));
        }
        return testsTruth;
      }
    }
    return true;
  }

  private boolean access(Node node, Node[] inputs) {
    VirtualObjects.Status status = current.objects.get(inputs[0]);
    Access access = node.payload(Access.class);
    long offset = inputs[1].immediate();
    int index = status.indexOf(offset, access);
    if (node.op() == Op.LOAD && index >= 0) {
      Node value = status.fields()[index].value();
      plan.replace(node, value);
      if (current.objects.containsKey(value)) {
        lastUse[value.id()] = Math.max(lastUse[value.id()], lastUse[node.id()]);
      }
      return true;
    }
    // A store out of bounds lies behind a test that has not been folded yet.
    if (node.op() == Op.LOAD
        || index < -1
        || offset < 0
        || offset + access.width().bytes() > inputs[0].input(0).immediate()) {
      return false;
    }
    Node value = inputs[2];
    int bits = access.width().bytes() * Byte.SIZE;
    if (bits < Long.SIZE && !new Knowledge().range(value).isWithin(Range.unsigned(bits))) {
      value = graph.newNode(Op.ZERO_EXTEND, Type.INT, value).setImmediate(bits);
      code.add(value);
    }
    current.objects.put(
        inputs[0], status.with(index, new VirtualObjects.Field((int) offset, access, value)));
    return true;
  }

  private @Nullable Node stateFor(@Nullable Node state) {
    if (state == null || current.objects.isEmpty()) {
      return state;
    }
    Node known = states.get(state);
    if (known == null) {
      known = describe(state, new HashMap<>());
      states.put(state, known);
    }
    return known;
  }

  private Node describe(Node state, Map<Node, Node> described) {
    Node outer = state.state() == null ? null : describe(state.state(), described);
    Node[] values = new Node[state.inputCount()];
    boolean changed = outer != state.state();
    for (int i = 0; i < values.length; i++) {
      Node value = plan.valueOf(state.input(i));
      values[i] = current.describe(graph, value, described);
      changed |= values[i] != value || value.op() == Op.ALLOCATE && value != state.input(i);
    }
    return changed ? Edits.copy(graph, state, values).setState(outer) : state;
  }
}
