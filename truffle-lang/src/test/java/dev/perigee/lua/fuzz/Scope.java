package dev.perigee.lua.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The variables, and the marks such as "loop", that a place in a generated program can use. */
final class Scope {
  private static final Set<String> PER_FUNCTION = Set.of("loop", "vararg");
  private static final Set<String> CALLING = Set.of("calls", "obj", "vec", "op", "fn", "multi");

  /**
   * Something in scope.
   *
   * @param cost roughly how many templates a call of it runs
   */
  record Variable(String name, String kind, long cost) {}

  private final List<Variable> variables;

  Scope() {
    this(List.of(new Variable("", "calls", 0)));
  }

  private Scope(List<Variable> visible) {
    variables = new ArrayList<>(visible);
  }

  Scope inner() {
    return new Scope(variables);
  }

  void declare(Variable variable) {
    variables.add(variable);
  }

  void mark(String mark) {
    switch (mark) {
      case "+function" -> variables.removeIf(v -> PER_FUNCTION.contains(v.kind()));
      case "-calls" -> variables.removeIf(v -> CALLING.contains(v.kind()));
      default -> declare(new Variable("", mark.substring(1), 0));
    }
  }

  /** Oldest first. */
  List<Variable> ofKind(String kind, long maxCost) {
    List<Variable> found = new ArrayList<>();
    for (Variable variable : variables) {
      if (variable.kind().equals(kind) && variable.cost() <= maxCost) {
        found.add(variable);
      }
    }
    return found;
  }
}
