package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Reason;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes IR text as the partial evaluator would build it: every check is a branch to a block that
 * deoptimizes, and every merge has a phi for each register.
 */
final class ProgramText {
  /** A block that has jumped, and the registers at its end. */
  record Edge(String from, String[] registers) {}

  final String[] registers;
  private final List<String> lines = new ArrayList<>(List.of("entry:"));
  private final boolean stepping;
  private String block = "entry";
  private String state = "";
  private int names;

  /** With {@code stepping}, a poll shows the state of every instruction to a trace. */
  ProgramText(int registerCount, boolean stepping) {
    this.stepping = stepping;
    registers = new String[registerCount];
  }

  String name() {
    return "n" + names++;
  }

  void line(String text) {
    lines.add("  " + text);
  }

  String value(String operation, Object... operands) {
    String name = name();
    List<String> texts = new ArrayList<>();
    for (Object operand : operands) {
      texts.add(operand.toString());
    }
    line(name + " = " + operation + " " + String.join(", ", texts));
    return name;
  }

  /** Starts an instruction, whose checks leave with the registers as they are, in two frames. */
  void capture(String position) {
    String outer = value("state[\"outer\"]", registers[registers.length - 1]);
    state = value("state[\"" + position + "\"]", String.join(", ", registers) + " @" + outer);
    if (stepping) {
      withState("poll");
    }
  }

  void withState(String text) {
    line(text + " @" + state);
  }

  void check(String condition) {
    String passed = name();
    String failed = name();
    branch(condition, passed, failed);
    start(failed);
    withState("deoptimize[check]");
    start(passed);
  }

  /** Reaches an instruction that has never run. */
  void deoptimize() {
    withState("deoptimize[unseen]");
  }

  void branch(String condition, String whenTrue, String whenFalse) {
    line("branch " + condition + " -> " + whenTrue + ", " + whenFalse);
  }

  /** Frequencies are arbitrary: they may change what passes do, but not what a program does. */
  void start(String label) {
    block = label;
    lines.add(label + " *" + (1 << names % 7) / 4.0 + ":");
  }

  void start(String label, String[] values) {
    start(label);
    System.arraycopy(values, 0, registers, 0, values.length);
  }

  Edge jump(String target) {
    line("jump -> " + target);
    return new Edge(block, registers.clone());
  }

  void merge(String label, List<Edge> edges) {
    close(open(label), edges);
  }

  /** A block whose phis have names, but wait for their edges. */
  record Header(String label, int line, String[] phis) {}

  Header open(String label) {
    start(label);
    for (int i = 0; i < registers.length; i++) {
      registers[i] = name();
    }
    return new Header(label, lines.size() - 1, registers.clone());
  }

  void close(Header header, List<Edge> edges) {
    StringBuilder text = new StringBuilder(header.label() + " <- ");
    text.append(String.join(", ", edges.stream().map(Edge::from).toList())).append(':');
    for (int i = 0; i < registers.length; i++) {
      int register = i;
      List<String> inputs = edges.stream().map(edge -> edge.registers()[register]).toList();
      text.append("\n  " + header.phis()[i] + ":value = phi " + String.join(", ", inputs));
    }
    lines.set(header.line(), text.toString());
  }

  /** A check's exit repeats the branch that leads to it, and no other exit repeats any. */
  Graph parse() {
    Graph graph = IrParser.parse(String.join("\n", lines));
    for (Block exit : graph.blocks()) {
      if (exit.terminator().payload() instanceof Reason reason) {
        int branch = exit.predecessors().getFirst().terminator().id();
        int end = reason.text().equals("check") ? branch + 1 : branch;
        exit.terminator().setPayload(new Reason(reason.text(), reason.action(), branch, end));
      }
    }
    return graph;
  }
}
