package dev.perigee.lua.parser;

import dev.perigee.lua.parser.Statement.Goto;
import dev.perigee.lua.parser.Statement.Label;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Matches the jumps of one function with their labels, and enforces the rules of visibility. */
final class Labels {
  private static final int MAX_OPEN = Short.MAX_VALUE;
  private static final String BREAK = Token.BREAK.spelling;

  /** Jumps are numbered in source order. */
  private record Pending(Goto jump, String name, int line, int number) {}

  private record Declared(Label label, int line) {}

  /** How many labels were visible and how many jumps had been seen when a block began. */
  private record Mark(int labelCount, int jumpCount) {}

  private final Tokens tokens;
  private final List<Mark> marks = new ArrayList<>();
  private final List<String> visibleNames = new ArrayList<>();
  private final Map<String, Declared> visible = new HashMap<>();
  private final Map<String, List<Pending>> pending = new HashMap<>();
  private int pendingCount;
  private int jumpCount;

  Labels(Tokens tokens) {
    this.tokens = tokens;
  }

  int jumpCount() {
    return jumpCount;
  }

  void enterBlock() {
    marks.add(new Mark(visibleNames.size(), jumpCount));
  }

  void leaveBlock() {
    int kept = marks.removeLast().labelCount;
    while (visibleNames.size() > kept) {
      visible.remove(visibleNames.removeLast());
    }
  }

  /** A jump, written on {@code line}, to the label {@code name} or to "break". */
  Goto jump(String name, int line) {
    Goto jump = new Goto(tokens.lastLine);
    Declared earlier = visible.get(name);
    if (earlier != null) {
      jump.label = earlier.label;
      return jump;
    }
    FunctionScope.requireRoom(pendingCount++, MAX_OPEN, "labels/gotos");
    List<Pending> jumps = pending.get(name);
    if (jumps == null) {
      jumps = new ArrayList<>();
      pending.put(name, jumps);
    }
    jumps.add(new Pending(jump, name, line, jumpCount++));
    return jump;
  }

  /** Declares a label of the current block, in the scope of {@code variables}. */
  void declare(String name, int line, Label label, List<Variable> variables) {
    Declared earlier = visible.put(name, new Declared(label, line));
    if (earlier != null) {
      throw tokens.semanticError("label '" + name + "' already defined on line " + earlier.line);
    }
    FunctionScope.requireRoom(visibleNames.size(), MAX_OPEN, "labels/gotos");
    visibleNames.add(name);
    resolve(name, label, variables);
  }

  /** Sends the breaks within the current block to {@code exit}. */
  void resolveBreaks(Label exit) {
    resolve(BREAK, exit, List.of());
  }

  /** Reports the first jump that found no label. */
  void requireAllResolved() {
    Pending first = null;
    for (List<Pending> jumps : pending.values()) {
      if (!jumps.isEmpty() && (first == null || jumps.getFirst().number < first.number)) {
        first = jumps.getFirst();
      }
    }
    if (first != null) {
      String problem =
          first.name.equals(BREAK)
              ? "break outside loop"
              : "no visible label '" + first.name + "' for <goto>";
      throw tokens.semanticError(problem + " at line " + first.line);
    }
  }

  private void resolve(String name, Label label, List<Variable> variables) {
    List<Pending> jumps = pending.get(name);
    Pending first = null;
    while (jumps != null
        && !jumps.isEmpty()
        && jumps.getLast().number >= marks.getLast().jumpCount) {
      first = jumps.removeLast();
      first.jump.label = label;
      pendingCount--;
    }
    if (first == null) {
      return;
    }
    for (Variable variable : variables) {
      if (variable.jumpsBefore > first.number) {
        throw tokens.semanticError(
            "<goto "
                + name
                + "> at line "
                + first.line
                + " jumps into the scope of local '"
                + variable.name
                + "'");
      }
    }
  }
}
