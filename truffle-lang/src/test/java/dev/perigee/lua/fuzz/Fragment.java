package dev.perigee.lua.fuzz;

import java.util.ArrayList;
import java.util.List;

/** A piece of a program: the expansion of a rule, or plain text. The reducer edits it in place. */
final class Fragment {
  /** Empty for plain text. */
  final String rule;

  /** The text itself, or what the reducer may replace the parts with. */
  final String simplest;

  /** Empty once the fragment is as simple as it can be. */
  List<Fragment> parts = new ArrayList<>();

  Fragment(String rule, String simplest) {
    this.rule = rule;
    this.simplest = simplest;
  }

  void add(String text) {
    parts.add(new Fragment("", text));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    appendTo(text);
    return text.toString();
  }

  private void appendTo(StringBuilder text) {
    if (parts.isEmpty()) {
      text.append(simplest);
    }
    for (Fragment part : parts) {
      part.appendTo(text);
    }
  }
}
