package dev.perigee.lua.fuzz;

import dev.perigee.lua.fuzz.Grammar.Rule;
import dev.perigee.lua.fuzz.Grammar.Template;
import dev.perigee.lua.fuzz.Scope.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expands the grammar into the program of a seed. Each program leaves out some templates and
 * favours others, so that a few features meet often in it.
 */
final class Generator {
  private static final Pattern HOLE =
      Pattern.compile("\\$(\\w+)|@(\\w+)|`(\\w+)(?:(@|//|/)(\\w+))?| -- ([-+].*)");
  private static final Pattern STATEMENTS = Pattern.compile("\\$\\w+");
  private static final int[] EMPHASES = {0, 0, 1, 1, 1, 6};
  private static final int MAX_INDENT = 10;

  /** Bounds how often one template runs, and so the time that a program takes. */
  private static final long MAX_RUNS = 20_000;

  private final Grammar grammar;
  private final SplittableRandom random;
  private final Map<Template, Integer> weights = new IdentityHashMap<>();
  private final int maxDepth;
  private int nestingLeft;
  private int names;
  private long cost;

  /**
   * Where an expansion goes.
   *
   * @param depth of nested expressions
   * @param runs how often it may run
   */
  private record Place(Scope scope, String indent, int depth, long runs) {}

  private Generator(Grammar grammar, long seed) {
    this.grammar = grammar;
    random = new SplittableRandom(seed);
    maxDepth = random.nextInt(1, 4);
    nestingLeft = random.nextInt(2, 9);
  }

  static Fragment program(Grammar grammar, long seed) {
    return new Generator(grammar, seed).expand("program", new Place(new Scope(), "", 0, 1), true);
  }

  private Fragment expand(String name, Place place, boolean statements) {
    Rule rule = grammar.rule(name);
    Template template = choose(rule, place, statements);
    cost += place.runs();
    Expansion expansion = new Expansion(template);
    if (statements) {
      nestingLeft -= template.nests() ? 1 : 0;
      Fragment fragment = new Fragment("statements", "");
      expansion.block(fragment, 0, place);
      return fragment;
    }
    String text = template.lines().getFirst();
    Fragment fragment = new Fragment(name, rule.simplest().isEmpty() ? text : rule.simplest());
    int depth = place.depth() + (template.nests() ? 1 : 0);
    expansion.fill(fragment, text, new Place(place.scope(), "", depth, place.runs()));
    return fragment;
  }

  private Template choose(Rule rule, Place place, boolean statements) {
    boolean mayNest =
        statements
            ? nestingLeft > 0 && place.indent().length() < MAX_INDENT
            : random.nextInt(maxDepth + 1) > place.depth();
    Template chosen = rule.templates().getFirst();
    int total = 0;
    for (Template template : rule.templates()) {
      int weight = weights.computeIfAbsent(template, t -> emphasize(rule, t));
      if (weight > 0 && (mayNest || !template.nests()) && fits(template, place)) {
        total += weight;
        chosen = random.nextInt(total) < weight ? template : chosen;
      }
    }
    return chosen;
  }

  private int emphasize(Rule rule, Template template) {
    boolean basic = template == rule.templates().getFirst() || template.weight() > 4;
    return template.weight() * (basic ? 1 : EMPHASES[random.nextInt(EMPHASES.length)]);
  }

  private static boolean fits(Template template, Place place) {
    long runs = place.runs() * template.trips();
    for (String kind : template.needs()) {
      if (place.scope().ofKind(kind, MAX_RUNS * 10 / runs).isEmpty()) {
        return false;
      }
    }
    return runs <= MAX_RUNS || template.trips() == 1;
  }

  /** Prefers recent variables, so that what is declared gets used. */
  private String pick(String kind, Place place) {
    List<Variable> all = place.scope().ofKind(kind, MAX_RUNS * 10 / place.runs());
    Variable variable = all.get(Math.max(random.nextInt(all.size()), random.nextInt(all.size())));
    cost += variable.cost() * place.runs();
    return variable.name();
  }

  /** One use of a template. */
  private final class Expansion {
    private final Template template;
    private final Map<String, String> bound = new HashMap<>();
    private final List<Variable> following = new ArrayList<>();
    private final List<Variable> inside = new ArrayList<>();
    private final List<String> marks = new ArrayList<>();
    private final long costBefore = cost;
    private int next;

    Expansion(Template template) {
      this.template = template;
    }

    /** Expands the next lines that have this indentation, and their blocks. */
    void block(Fragment out, int indentation, Place place) {
      while (nextIndentation() == indentation) {
        String line = template.lines().get(next++).strip();
        if (STATEMENTS.matcher(line).matches()) {
          out.parts.add(expand(line.substring(1), place, true));
          continue;
        }
        out.add(place.indent());
        fill(out, line, place);
        out.add("\n");
        List<Variable> declared = List.copyOf(following);
        following.clear();
        if (nextIndentation() > indentation) {
          long runs = place.runs() * (indentation == 0 ? template.trips() : 1);
          block(out, nextIndentation(), new Place(open(place), place.indent() + "  ", 0, runs));
        }
        for (Variable variable : declared) {
          boolean callable = variable.kind().equals("fn") || variable.kind().equals("multi");
          long each = callable ? (cost - costBefore) / place.runs() : 0;
          place.scope().declare(new Variable(variable.name(), variable.kind(), each));
        }
      }
    }

    private Scope open(Place place) {
      Scope scope = place.scope().inner();
      marks.forEach(scope::mark);
      inside.forEach(scope::declare);
      marks.clear();
      inside.clear();
      return scope;
    }

    private int nextIndentation() {
      if (next == template.lines().size()) {
        return -1;
      }
      String line = template.lines().get(next);
      return line.length() - line.stripLeading().length();
    }

    void fill(Fragment out, String line, Place place) {
      Matcher hole = HOLE.matcher(line);
      int done = 0;
      while (hole.find()) {
        out.add(line.substring(done, hole.start()));
        done = hole.end();
        if (hole.group(1) != null) {
          out.parts.add(expand(hole.group(1), place, false));
        } else if (hole.group(2) != null) {
          out.add(pick(hole.group(2), place));
        } else if (hole.group(3) != null) {
          out.add(name(hole.group(3), hole.group(4), hole.group(5), place));
        } else {
          marks.addAll(List.of(hole.group(6).split(" ")));
        }
      }
      out.add(line.substring(done));
    }

    private String name(String key, String use, String kind, Place place) {
      if ("@".equals(use)) {
        bound.put(key, pick(kind, place));
      }
      String name = bound.computeIfAbsent(key, k -> k + ++names);
      if ("/".equals(use) || "//".equals(use)) {
        ("/".equals(use) ? following : inside).add(new Variable(name, kind, 0));
      }
      return name;
    }
  }
}
