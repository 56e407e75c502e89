package dev.perigee.jit.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.Verifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A graph from text, on which a test runs passes by name; each result is verified. */
final class Sample {
  private final IrParser.Parsed parsed;
  private final Graph graph;

  Sample(String text, Object... arguments) {
    parsed = IrParser.parseNamed(text.formatted(arguments), Map.of());
    graph = parsed.graph();
    Verifier.verify(graph);
  }

  /** A function whose entry starts with the arguments a, b and c, and their state s. */
  static Sample withArguments(String body) {
    return new Sample(
        """
        entry:
          a = incoming #2
          b = incoming #3
          c = incoming #4
          s = state["start"] a, b, c
        %s
        """,
        body);
  }

  Sample after(Consumer<Graph> pass) {
    pass.accept(graph);
    Verifier.verify(graph);
    return this;
  }

  /** Runs a pass that leaves constant branches and unused nodes behind, and removes those. */
  Sample afterTidied(Consumer<Graph> pass) {
    return after(pass.andThen(ControlFlow::run).andThen(DeadCode::run));
  }

  Node node(String name) {
    return Objects.requireNonNull(parsed.nodes().get(name), name);
  }

  Block block(String name) {
    return Objects.requireNonNull(parsed.blocks().get(name), name);
  }

  int blockCount() {
    return graph.blocks().size();
  }

  List<Node> all(Op op) {
    return graph.blocks().stream()
        .flatMap(block -> Stream.concat(block.phis().stream(), block.nodes().stream()))
        .filter(node -> node.op() == op)
        .toList();
  }

  Node only(Op op) {
    assertCount(1, op);
    return all(op).getFirst();
  }

  /** The first value of the only return. */
  Node result() {
    return only(Op.RETURN).input(graph.helper() == null ? 1 : 0);
  }

  Sample assertCount(int expected, Op op) {
    assertEquals(expected, all(op).size(), () -> op + " in\n" + this);
    return this;
  }

  @Override
  public String toString() {
    return Printer.print(graph);
  }
}
