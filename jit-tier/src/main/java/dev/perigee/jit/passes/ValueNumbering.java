package dev.perigee.jit.passes;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Range;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.WordClass;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One walk of the dominator tree that folds each node with the {@link Facts} that hold at it,
 * shares equal pure nodes, forwards stored and loaded values to later loads, drops decided guards
 * and needless write barriers, and skips what decided branches cut off.
 */
final class ValueNumbering extends Builder {
  private final Dominators dominators;
  private final Loops loops;
  private final Facts facts;
  private final MemoryFlow memory;

  /** An entry that does not dominate the walk's place is of a subtree that it has left for good. */
  private final Map<Key, Node> available = new HashMap<>();

  /** By block id: the walk has been through it and out at its end. */
  private final boolean[] passed;

  /** For each phi: what may arrive along the edges that the walk has passed. */
  private final Map<Node, Arrivals> arrivals = new HashMap<>();

  private record Arrivals(int classes, Range range) {}

  private record Key(
      Op op, long immediate, @Nullable Node first, @Nullable Node second, @Nullable Node third) {
    static Key of(Node node) {
      int count = node.inputCount();
      Node a = node.input(0);
      Node b = count > 1 ? node.input(1) : null;
      boolean swaps = b != null && a.id() > b.id() && isCommutative(node.op());
      long immediate = node.op() == Op.PHI ? node.block().id() : node.immediate();
      return new Key(
          node.op(), immediate, swaps ? b : a, swaps ? a : b, count > 2 ? node.input(2) : null);
    }

    // Written out because the generated methods are slow until HotSpot has compiled them.
    @Override
    public int hashCode() {
      return ((op.ordinal() * 31 + (int) immediate) * 31 + idOf(first)) * 1021 + idOf(second);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && op == key.op
          && immediate == key.immediate
          && first == key.first
          && second == key.second
          && third == key.third;
    }

    private static int idOf(@Nullable Node node) {
      return node == null ? 0 : node.id();
    }
  }

  private ValueNumbering(Graph graph, Facts facts) {
    super(graph, facts);
    this.facts = facts;
    dominators = new Dominators(graph);
    loops = new Loops(graph, dominators);
    memory = new MemoryFlow(graph, loops);
    passed = new boolean[graph.blockCount()];
  }

  /** Leaves constant branches and unreachable blocks for {@link ControlFlow}. */
  static void run(Graph graph) {
    new ValueNumbering(graph, new Facts(graph)).walk();
  }

  private void walk() {
    ArrayDeque<Visit> work = new ArrayDeque<>();
    work.push(new Visit(graph().entry(), 0));
    while (!work.isEmpty()) {
      Visit next = work.pop();
      facts.backTo(next.factMark());
      if (visit(next.block())) {
        List<Block> children = dominators.children(next.block());
        for (int i = children.size() - 1; i >= 0; i--) {
          work.push(new Visit(children.get(i), facts.mark()));
        }
      }
    }
  }

  private record Visit(Block block, int factMark) {}

  /** Returns whether anything reaches the block's end. */
  private boolean visit(Block block) {
    ArrayList<Block> live = new ArrayList<>(2);
    for (Block predecessor : block.predecessors()) {
      if (passed[predecessor.id()] && leadsTo(predecessor, block)) {
        live.add(predecessor);
      }
    }
    if (live.isEmpty() && block != graph().entry()) {
      return false;
    }
    setBlock(block);
    memory.enter(block, live);
    if (block.predecessors().size() == 1 && live.getFirst().terminator().op() == Op.BRANCH) {
      assume(
          live.getFirst().terminator().input(0), live.getFirst().successors().getFirst() == block);
    }
    numberPhis(block);
    Node[] nodes = block.nodes().toArray(new Node[0]);
    block.nodes().clear();
    for (Node node : nodes) {
      if (!visit(node)) {
        while (!block.successors().isEmpty()) {
          Edits.removeEdge(block, block.successors().getLast());
        }
        return false;
      }
    }
    memory.leave(block);
    noteArrivals(block);
    passed[block.id()] = true;
    return true;
  }

  private void noteArrivals(Block block) {
    for (Block next : block.successors()) {
      int edge = next.predecessors().indexOf(block);
      for (Node phi : next.phis()) {
        Node input = facts.simplest(phi.input(edge));
        int classes = facts.classes(input);
        Range range = facts.range(input);
        Arrivals others = arrivals.get(phi);
        arrivals.put(
            phi,
            others == null
                ? new Arrivals(classes, range)
                : new Arrivals(classes | others.classes(), range.union(others.range())));
      }
    }
  }

  private static boolean leadsTo(Block from, Block to) {
    Node end = from.terminator();
    return end.op() != Op.BRANCH
        || !end.input(0).isConstant()
        || from.successors().get(end.input(0).immediate() != 0 ? 0 : 1) == to;
  }

  private void numberPhis(Block block) {
    ArrayList<Node> phis = block.phis();
    for (int i = phis.size() - 1; i >= 0; i--) {
      Node phi = phis.get(i);
      memory.meet(phi);
      Node same = phi.inputCount() <= 3 ? available.putIfAbsent(Key.of(phi), phi) : null;
      if (same != null && same.type() == phi.type()) {
        phis.remove(i).replaceWith(same);
      } else if (arrivals.containsKey(phi) && loops.headedBy(block) == null) {
        facts.describe(phi, arrivals.get(phi).classes(), arrivals.get(phi).range());
      }
    }
  }

  /** Returns false if the node always deoptimizes. */
  private boolean visit(Node node) {
    for (int i = 0; i < node.inputCount(); i++) {
      node.setInput(i, facts.simplest(node.input(i)));
    }
    if (node.op().kind() == Op.Kind.PURE) {
      Node folded = fold(node);
      node.replaceWith(folded != null ? folded : append(node));
    } else if (node.op() == Op.LOAD) {
      visitLoad(node);
    } else if (node.op() == Op.STORE) {
      visitStore(node);
    } else if (node.op() == Op.GUARD) {
      return visitGuard(node);
    } else {
      place(node);
      memory.pass(node);
    }
    return true;
  }

  @Override
  protected Node append(Node node) {
    if (node.op().kind() != Op.Kind.PURE) {
      return place(node);
    }
    Key key = Key.of(node);
    Node same = available.get(key);
    if (same != null && dominators.dominates(same.block(), block())) {
      return facts.simplest(same);
    }
    available.put(key, node);
    return place(node);
  }

  private Node place(Node node) {
    memory.meet(node);
    return block().add(node);
  }

  private void visitLoad(Node load) {
    Access access = load.payload(Access.class);
    Node known = fold(load);
    if (known == null) {
      known = memory.current().find(load.input(0), load.input(1), access);
    }
    if (known != null) {
      load.replaceWith(known);
    } else if (Contents.isTracked(access)) {
      memory.current().add(load.input(0), load.input(1), access, place(load));
    } else {
      place(load);
    }
  }

  private void visitStore(Node store) {
    Access access = store.payload(Access.class);
    Node base = store.input(0);
    Node value = store.input(2);
    Node previous = memory.current().find(base, store.input(1), access);
    if (previous == value) {
      return;
    }
    if (memory.isYoung(base) || (facts.classes(value) & WordClass.ON_HEAP) == 0) {
      store.setImmediate(0);
    }
    memory.forgetStore(store, previous, true);
    place(store);
    int bits = access.width().bytes() * Byte.SIZE;
    if (Contents.isTracked(access)
        && (bits == Long.SIZE || facts.range(value).isWithin(Range.unsigned(bits)))) {
      memory.current().add(base, store.input(1), access, value);
    }
  }

  private boolean visitGuard(Node guard) {
    while (guard.input(0).isNegation()) {
      guard.setInput(0, facts.simplest(guard.input(0).input(0)));
      guard.setImmediate(1 - guard.immediate());
    }
    Node condition = guard.input(0);
    if (!condition.isConstant()) {
      place(guard);
      assume(condition, guard.immediate() == 1);
    } else if (condition.immediate() != guard.immediate()) {
      Node exit = graph().newNode(Op.DEOPTIMIZE, Type.VOID).setPayload(guard.payload());
      block().add(exit.setState(guard.state()));
      return false;
    }
    return true;
  }

  private void assume(Node condition, boolean outcome) {
    facts.assume(graph(), condition, outcome);
    if (condition.op() == Op.EQUAL && outcome && condition.input(1).isAnyConstant()) {
      memory.current().replaceValue(condition.input(0), condition.input(1));
    }
  }
}
