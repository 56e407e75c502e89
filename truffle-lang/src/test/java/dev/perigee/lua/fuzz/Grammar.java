package dev.perigee.lua.fuzz;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Weighted templates of Lua code.
 *
 * <pre>
 * == name simplest   starts a rule; the reducer may put "simplest" in place of an expression
 * 3 + x8 ?loop | t   a template t, here or on the lines below, of weight 3; "+" says that it nests,
 *                    "x8" how often its blocks run, and "?loop" what must be in scope
 * words a b c        one template for each word
 *
 * $rule              an expansion; statements if it is alone on its line
 * &#64;kind              any variable of that kind
 * `a                 a name, the same throughout the template
 * `a&#64;kind            the same, for a variable that exists
 * `a/kind            declares it for the statements that follow
 * `a//kind           declares it for the block that this line opens
 * -- +loop -calls    adds to and hides from the scope of the block that this line opens
 * </pre>
 *
 * <p>A rule's first template must be usable wherever the rule is.
 */
record Grammar(Map<String, Rule> rules) {
  private static final Pattern HEAD = Pattern.compile("(\\d+)((?: [+x?]\\w*)*) \\|(?: (.*))?");
  private static final Pattern VARIABLE = Pattern.compile("@(\\w+)");

  record Rule(String name, String simplest, List<Template> templates) {}

  /**
   * One way to expand a rule.
   *
   * @param needs the kinds that must be in scope
   */
  record Template(int weight, boolean nests, int trips, List<String> needs, List<String> lines) {}

  static Grammar standard() {
    Map<String, Rule> rules = new LinkedHashMap<>();
    List<Template> templates = new ArrayList<>();
    for (String line : Resources.read("programs.grammar").lines().toList()) {
      Matcher head = HEAD.matcher(line);
      if (line.startsWith("== ")) {
        String[] words = line.split(" ", 3);
        templates = new ArrayList<>();
        rules.put(words[1], new Rule(words[1], words.length > 2 ? words[2] : "", templates));
      } else if (line.startsWith("words ")) {
        for (String word : line.substring("words ".length()).split(" ")) {
          templates.add(new Template(1, false, 1, List.of(), List.of(word)));
        }
      } else if (head.matches()) {
        templates.add(template(head));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        addLine(templates.getLast(), line);
      }
    }
    return new Grammar(rules);
  }

  Rule rule(String name) {
    return Objects.requireNonNull(rules.get(name), name);
  }

  private static Template template(Matcher head) {
    int trips = 1;
    List<String> needs = new ArrayList<>();
    for (String option : head.group(2).split(" ")) {
      if (option.startsWith("x")) {
        trips = Integer.parseInt(option.substring(1));
      } else if (option.startsWith("?")) {
        needs.add(option.substring(1));
      }
    }
    int weight = Integer.parseInt(head.group(1));
    Template template =
        new Template(weight, head.group(2).contains("+"), trips, needs, new ArrayList<>());
    if (head.group(3) != null) {
      addLine(template, head.group(3));
    }
    return template;
  }

  private static void addLine(Template template, String line) {
    template.lines().add(line);
    VARIABLE.matcher(line).results().forEach(use -> template.needs().add(use.group(1)));
  }
}
