package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.VectorUnit;
import dev.perigee.jit.ir.Verifier;
import dev.perigee.jit.passes.DeadCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A graph from text, on which a test runs loop passes one by one; each result is verified. */
final class Optimized implements Remarks {
  final Graph graph;
  final List<String> remarks = new ArrayList<>();
  private final IrParser.Parsed parsed;

  Optimized(String text) {
    parsed = IrParser.parseNamed(text, Map.of());
    graph = parsed.graph();
    Verifier.verify(graph);
  }

  Optimized hoist(boolean speculate) {
    InvariantMotion.run(graph, speculate, this);
    return verified();
  }

  Optimized bounds(boolean speculate) {
    BoundsChecks.run(graph, speculate, this);
    return verified();
  }

  Optimized reduce() {
    CounterMerging.run(graph, true, this);
    DeadCode.run(graph);
    StrengthReduction.run(graph, this);
    Verifier.verify(graph);
    DeadCode.run(graph);
    return verified();
  }

  Optimized vectorize() {
    graph.setVectorUnit(new VectorUnit(4, Set.of()));
    DeadCode.run(graph);
    Vectorization.run(graph, this);
    return verified();
  }

  Optimized unroll() {
    DeadCode.run(graph);
    Unrolling.run(graph, this);
    return verified();
  }

  Optimized dropPolls() {
    DeadCode.run(graph);
    Polls.run(graph, this);
    return verified();
  }

  Optimized countDown() {
    DeadCode.run(graph);
    CountingDown.run(graph, this);
    return verified();
  }

  Optimized carry() {
    DeadCode.run(graph);
    CarriedLoads.run(graph, this);
    return verified();
  }

  Optimized bases() {
    Rematerialization.run(graph);
    StatepointBases.run(graph);
    StatepointVerifier.verify(graph);
    return verified();
  }

  Optimized all(boolean speculate) {
    return hoist(speculate).bounds(speculate).reduce().bases();
  }

  Node node(String name) {
    return parsed.nodes().get(name);
  }

  /** Of the names, those whose nodes are still in some loop. */
  List<String> inLoops(String... names) {
    List<Node> inside = nodesAtDepth(1);
    return List.of(names).stream().filter(name -> inside.contains(node(name))).toList();
  }

  /** How many such nodes the warm blocks of loops at least this deep hold. */
  long count(Op op, int depth) {
    return nodesAtDepth(depth).stream().filter(node -> node.op() == op).count();
  }

  private List<Node> nodesAtDepth(int depth) {
    Loops loops = new Loops(graph, new Dominators(graph));
    List<Node> nodes = new ArrayList<>();
    for (Block block : graph.blocks()) {
      if (loops.depth(block) >= depth && block.frequency() > 0.001) {
        nodes.addAll(block.phis());
        nodes.addAll(block.nodes());
      }
    }
    return nodes;
  }

  private Optimized verified() {
    Verifier.verify(graph);
    return this;
  }

  @Override
  public void applied(@Nullable Position loop, Node node, String what) {
    remarks.add(what);
  }

  @Override
  public void declined(@Nullable Position loop, Node node, String what, String why) {
    remarks.add(why);
  }

  @Override
  public String toString() {
    return remarks + "\n" + Printer.print(graph);
  }
}
