package dev.perigee.lua.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Shrinks a program while it keeps failing: drops fragments, or puts inner ones in their place. */
final class Reducer {
  private final Fragment program;
  private final Predicate<String> fails;

  private Reducer(Fragment program, Predicate<String> fails) {
    this.program = program;
    this.fails = fails;
  }

  /** The last text that {@code fails} accepts is the smallest. */
  static void reduce(Fragment program, Predicate<String> fails) {
    Reducer reducer = new Reducer(program, fails);
    for (int before = Integer.MAX_VALUE; program.toString().length() < before; ) {
      before = program.toString().length();
      reducer.visitParts(program, true);
      reducer.visitParts(program, false);
    }
  }

  /** Last first, so that uses go before their declarations. */
  private void visitParts(Fragment parent, boolean onlyStatements) {
    for (Fragment part : parent.parts.reversed()) {
      if (!part.parts.isEmpty() && part.rule.equals("statements") == onlyStatements) {
        simplify(part);
      }
      visitParts(part, onlyStatements);
    }
  }

  private void simplify(Fragment fragment) {
    if (tryParts(fragment, List.of())) {
      return;
    }
    for (Fragment inner : alike(fragment, fragment.rule, new ArrayList<>())) {
      if (tryParts(fragment, List.of(inner))) {
        return;
      }
    }
  }

  private static List<Fragment> alike(Fragment outer, String rule, List<Fragment> found) {
    for (Fragment part : outer.parts) {
      if (!part.rule.equals(rule)) {
        alike(part, rule, found);
      } else if (!part.parts.isEmpty()) {
        found.add(part);
      }
    }
    return found;
  }

  private boolean tryParts(Fragment fragment, List<Fragment> parts) {
    List<Fragment> old = fragment.parts;
    int length = fragment.toString().length();
    fragment.parts = parts;
    if (fragment.toString().length() < length && fails.test(program.toString())) {
      return true;
    }
    fragment.parts = old;
    return false;
  }
}
