package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A loop that does the iterations of a counted one several at a time, and goes in front of it.
 *
 * <pre>
 * if (passes &lt; group || another check fails) goto tail
 * for (done = 0; done != total; done += size, poll)     // strips
 *   for (size = min(total - done, STRIP) iterations, by groups) ...
 * tail: the original loop, from where the front loop stopped
 * </pre>
 *
 * <p>The front loop does only iterations that reach the back edge. So it needs no exit test of the
 * original's, and the code after the loop sees the original's values alone.
 */
abstract class FrontLoop {
  /** Longer loops are left to the original, so that no multiple of the count can wrap. */
  static final long MAX_PASSES = 1L << 40;

  /** The iterations between two polls: a multiple of every group. */
  static final long STRIP = 1 << 12;

  private static final double PASSING_SHARE = 0.99;
  private static final double STRIP_SHARE = 0.001;
  private static final double LEAST_GROUPS = 8;

  final Graph graph;
  final Loop loop;
  final Builder at;
  final List<Node> phis;
  private final ScalarEvolution evolution;
  private final TripCount count;
  private final int group;
  private final Block preheader;
  private final int entryEdge;
  private final double groups;
  private final @Nullable Position position;
  private final List<Block> failing = new ArrayList<>();

  FrontLoop(Graph graph, ScalarEvolution evolution, int group) {
    this.graph = graph;
    this.evolution = evolution;
    this.group = group;
    loop = evolution.loop();
    at = new Builder(graph);
    phis = loop.header().phis();
    count = evolution.tripCounts().getFirst();
    preheader = Objects.requireNonNull(loop.preheader());
    entryEdge = loop.header().predecessors().indexOf(preheader);
    position = LoopRemarks.positionOf(loop);
    groups = Math.max(LEAST_GROUPS, LoopSize.trips(loop) / group);
    for (Node phi : phis) {
      // The forms are cached, and stay those of the loop as it is now.
      evolution.of(phi);
    }
  }

  /** Why no front loop can go before this innermost loop, or null if one can. */
  static @Nullable String objection(LoopForest forest, Loop loop, int group) {
    if (Polls.callsOrAllocates(loop)) {
      return "the loop calls or allocates";
    }
    if (loop.exits().size() != 1) {
      return "the loop has no single exit";
    }
    List<TripCount> counts = forest.evolutions().of(loop).tripCounts();
    if (counts.isEmpty()) {
      return "the trip count is unknown";
    }
    return counts.getFirst().isAtMost(group) ? "the loop is too short" : null;
  }

  /** The value that a phi of the header takes from the back edge. */
  static Node next(Loop loop, Node phi) {
    return phi.input(loop.header().predecessors().indexOf(loop.latches().getFirst()));
  }

  /** Adds what must hold, by {@link #require}, for the first {@code total} iterations. */
  abstract void check(Node total);

  /**
   * Builds one strip, of {@code size} iterations after {@code done} others.
   *
   * @param values those of the header's phis; at least the ones that are no recurrence are updated
   */
  abstract void strip(Node[] values, Node done, Node size);

  /** Changes edges, so it waits until all loops have been analysed. */
  final void insert() {
    Node poll = Polls.of(loop);
    Block header = loop.header();
    graph.setPoint(count.test().terminator().point());
    preheader.nodes().removeLast();
    preheader.successors().clear();
    at.setBlock(preheader);
    if (!count.cannotWrap()) {
      require(count.noWrapTest(at), true);
    }
    Node passes = Materializer.emit(at, count.passes(at));
    Node spare = at.pure(Op.SUBTRACT, passes, graph.constant(group));
    require(at.pure(Op.BELOW, spare, graph.constant(MAX_PASSES)), true);
    Node total = at.pure(Op.AND, passes, graph.constant(-group));
    int inherentChecks = failing.size();
    check(total);
    boolean tailIsShort = count.isAtMost(MAX_PASSES) && failing.size() == inherentChecks;

    Node[] initial = new Node[phis.size()];
    for (int i = 0; i < initial.length; i++) {
      initial[i] = phis.get(i).input(entryEdge);
    }
    Node[] values = initial.clone();
    if (poll == null) {
      strip(values, graph.constant(0), total);
    } else {
      strips(values, total, poll);
    }
    advanceCounters(values, total);
    enterTail(initial, values);
    if (poll != null && tailIsShort && count.cannotWrap()) {
      header.nodes().remove(poll);
    }
    graph.setPoint(null);
  }

  /** Leaves all iterations to the original loop unless the condition has this outcome. */
  final void require(Node condition, boolean expected) {
    if (condition.isConstant(expected ? 1 : 0)) {
      return;
    }
    Block from = at.block();
    Block passed = graph.newBlock(from.frequency() * PASSING_SHARE);
    Block failed = graph.newBlock(from.frequency() - passed.frequency());
    branch(condition, expected ? passed : failed, expected ? failed : passed);
    failing.add(failed);
    at.setBlock(passed);
  }

  /** Starts the loop of a strip; the builder is left in its header. */
  final Block openLoop() {
    Block header = enter(graph.newBlock(preheader.frequency() * groups));
    header.setLoopPosition(position);
    return header;
  }

  /** Ends that loop with a test; its phis then need their second inputs. */
  final void closeLoop(Block header, Node condition, boolean stays) {
    Block after = graph.newBlock(preheader.frequency());
    branch(condition, stays ? header : after, stays ? after : header);
    at.setBlock(after);
  }

  final Node newPhi(Type type, Node... inputs) {
    return at.block().add(graph.newNode(Op.PHI, type, inputs));
  }

  final Node valueAt(Scev.Recurrence form, Scev iteration) {
    return Materializer.emit(at, form.at(iteration));
  }

  private void strips(Node[] values, Node total, Node poll) {
    Block head = enter(graph.newBlock(preheader.frequency()));
    Node done = newPhi(Type.INT, graph.constant(0));
    Node[] carried = new Node[values.length];
    for (int i = 0; i < values.length; i++) {
      carried[i] = newPhi(phis.get(i).type(), values[i]);
      values[i] = carried[i];
    }
    advanceCounters(values, done);
    Node left = at.pure(Op.SUBTRACT, total, done);
    Node most = graph.constant(STRIP);
    Node size = at.pure(Op.SELECT, at.pure(Op.LESS, left, most), left, most);
    strip(values, done, size);
    Node reached = at.pure(Op.ADD, done, size);
    Block again = graph.newBlock(preheader.frequency() * STRIP_SHARE);
    Block finished = graph.newBlock(preheader.frequency());
    branch(at.pure(Op.EQUAL, reached, total), finished, again);

    at.setBlock(again);
    Node[] next = values.clone();
    advanceCounters(next, reached);
    Copier copier = new Copier(at);
    for (int i = 0; i < next.length; i++) {
      copier.put(phis.get(i), next[i]);
      carried[i].addInput(next[i]);
    }
    List<Node> nodes = loop.header().nodes();
    for (Node node : nodes.subList(0, nodes.indexOf(poll) + 1)) {
      copier.copy(node);
    }
    done.addInput(reached);
    enter(head);
    at.setBlock(finished);
  }

  private void advanceCounters(Node[] values, Node iterations) {
    for (int i = 0; i < values.length; i++) {
      if (evolution.of(phis.get(i)) instanceof Scev.Recurrence form) {
        values[i] = valueAt(form, Algebra.leaf(iterations));
      }
    }
  }

  private void enterTail(Node[] initial, Node[] values) {
    Block header = loop.header();
    Block join = enter(graph.newBlock(preheader.frequency()));
    for (Block failed : failing) {
      Edges.jump(graph, failed, join);
    }
    for (int i = 0; i < values.length; i++) {
      Node start = newPhi(phis.get(i).type(), values[i]);
      for (int edge = 0; edge < failing.size(); edge++) {
        start.addInput(initial[i]);
      }
      phis.get(i).setInput(entryEdge, start);
    }
    header.markAsHeadOfTail();
    join.add(graph.newNode(Op.JUMP, Type.VOID));
    join.successors().add(header);
    header.predecessors().set(entryEdge, join);
    double frequency = join.frequency() * (group + 1) / 2;
    double share = header.frequency() > frequency ? frequency / header.frequency() : 1;
    for (Block block : loop.blocks()) {
      block.setFrequency(block.frequency() * share);
    }
  }

  private Block enter(Block block) {
    Edges.jump(graph, at.block(), block);
    at.setBlock(block);
    return block;
  }

  private void branch(Node condition, Block yes, Block no) {
    at.block().add(graph.newNode(Op.BRANCH, Type.VOID, condition));
    at.block().linkTo(yes);
    at.block().linkTo(no);
  }
}
