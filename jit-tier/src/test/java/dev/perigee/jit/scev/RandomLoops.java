package dev.perigee.jit.scev;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Seeded nests of loops that index two tables, with inputs that are small or about to wrap. */
public final class RandomLoops {
  private static final long[] STEPS = {1, 1, 1, 1, -1, -1, 2, -2, 3, -5, (1L << 62) + 1};
  private static final long[] EDGES = {Long.MAX_VALUE, Long.MIN_VALUE, 1L << 61, 1L << 31};
  private static final int MOST_POLLS = 60;

  /** Ends a run that would take too long. */
  private static final class OutOfFuel extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Random random;
  private final StringBuilder text = new StringBuilder();
  private final List<String> invariants = new ArrayList<>(List.of("x", "y", "length_a"));
  private final List<String> counters = new ArrayList<>();
  private String sum = "0";
  private int names;

  private RandomLoops(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  public static String text(long seed) {
    RandomLoops program = new RandomLoops(seed);
    program.line("entry:\na = incoming #2\nb = incoming #3");
    program.line("x = load[i64 input!] heap(64), 16\ny = load[i64 input!] heap(64), 24");
    program.line("length_a = load[u32 length] a, 12");
    do {
      program.loop();
    } while (program.random.nextInt(4) == 0);
    program.line("return 2, %s, %s", program.sum, program.invariants.getLast());
    return program.text.toString();
  }

  public static Graph graph(long seed) {
    return IrParser.parse(text(seed));
  }

  /** Runs on inputs drawn from the seed; null if the run was cut short. */
  public static @Nullable Outcome run(
      Graph graph, ModelHeap heap, IrInterpreter interpreter, long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    heap.reset();
    long a = table(heap, random);
    long b = random.nextInt(4) == 0 ? a : table(heap, random);
    heap.setSlot(64, heap.object(4, Header.RAW_WORDS, 2, input(random), input(random)));
    heap.root(a);
    heap.root(b);
    interpreter.define("shorten", RandomLoops::shorten);
    int[] polls = {0};
    interpreter.observeSafepoints(
        _ -> {
          if (++polls[0] == MOST_POLLS) {
            throw new OutOfFuel();
          }
        });
    try {
      return interpreter.run(graph, a, b);
    } catch (OutOfFuel e) {
      return null;
    }
  }

  private static long shorten(long[] table) {
    long length = Memory.loadInt(table[0], Header.LENGTH, Region.RAW);
    Memory.storeInt(table[0], Header.LENGTH, Math.max(0, length - 1), Region.RAW);
    return 0;
  }

  private static long input(Random random) {
    long small = random.nextInt(-1, 8);
    return random.nextInt(5) > 0 ? small : EDGES[random.nextInt(EDGES.length)] + small - 3;
  }

  private static long table(ModelHeap heap, Random random) {
    int length = random.nextInt(6) == 0 ? random.nextInt(3) : random.nextInt(6, 20);
    long[] words = random.longs(length + 1, 0, 100).toArray();
    return heap.object(
        2, Header.RECORD, length, 1, heap.object(3, Header.RAW_WORDS, length, words));
  }

  private void loop() {
    String id = "_" + names++;
    long step = STEPS[random.nextInt(STEPS.length)];
    boolean usual = random.nextInt(3) > 0;
    String low = usual ? "" + random.nextInt(1, 4) : invariant();
    String high = invariant();
    String start = step > 0 ? low : high;
    String limit = step > 0 ? high : low;
    boolean topTested = random.nextInt(3) == 0;
    if (random.nextBoolean()) {
      line("guard %s #0 @%s", value("less %s, %s", high, low), state());
    }
    String other = random.nextBoolean() ? start : "2";
    line("entered%s = state[\"loop%s\"] %s, %s, %s", id, id, sum, start, other);
    line("checkpoint @entered%s\njump -> head%s\nhead%s *10:", id, id, id);
    line("i%s = phi %s, next%s\nj%s = phi %s, other%s", id, start, id, id, other, id);
    line("sum%s = phi %s, total%s", id, sum, id);
    line("at%s = state[\"loop%s\"] sum%s, i%s, j%s\npoll @at%s", id, id, id, id, id, id);
    sum = "sum" + id;
    counters.addAll(List.of("j" + id, "i" + id));
    String sumAtTop = sum;
    if (topTested) {
      exitTest("i" + id, limit, step, id);
    }
    body(id);
    String next = value("add i%s, %d", id, step);
    if (!topTested) {
      exitTest(random.nextInt(3) == 0 ? next : "i" + id, limit, step, id);
    }
    boolean narrow = random.nextInt(10) == 0;
    line(narrow ? "next%s = sign_extend %s #32" : "next%s = add %s, 0", id, next);
    counters.removeLast();
    counters.removeLast();
    if (random.nextInt(4) == 0) {
      line("other%s = add next%s, 0", id, id);
    } else {
      line("other%s = add j%s, %s", id, id, pick(List.of("1", "2", "-1", "" + step, "y")));
    }
    line("total%s = add %s, 0\njump -> head%s\ndone%s:", id, sum, id, id);
    sum = value("xor %s, %s", sumAtTop, pick(List.of("0", "i" + id, "j" + id)));
    if (counters.isEmpty()) {
      invariants.add("i" + id);
    }
  }

  private void exitTest(String counter, String limit, long step, String id) {
    String op = pick(List.of("less", "less", "less", "less", "less", "below", "equal"));
    boolean strict = !op.equals("equal") && random.nextInt(3) > 0;
    boolean counterFirst = step > 0 == strict != (random.nextInt(20) == 0);
    String test =
        value("%s %s, %s", op, counterFirst ? counter : limit, counterFirst ? limit : counter);
    line(strict ? "branch %s -> on%s, done%s" : "branch %s -> done%s, on%s", test, id, id);
    line("on%s *10:", id);
  }

  private void body(String id) {
    for (int count = random.nextInt(1, 4); count > 0; count--) {
      String arm = "_" + names++;
      switch (random.nextInt(18)) {
        case 0, 1 -> {
          if (counters.size() < 6) {
            loop();
          }
        }
        case 2, 7 -> {
          String odd = condition();
          String before = sum;
          line("branch %s -> then%s, join%s\nthen%s *5:", odd, arm, arm, arm);
          access();
          line("jump -> join%s\njoin%s *10:", arm, arm);
          sum = value("phi %s, %s", before, sum);
        }
        case 3 -> {
          String found = value("equal %s, 0", value("and %s, 7", value("add %s, 1", sum)));
          line("branch %s -> done%s, on%s\non%s *10:", found, id, arm, arm);
        }
        case 4 -> line("guard %s #0 @%s", value("equal %s, 77", sum), state());
        case 5 -> {
          String length = value("load[u32 length] b, 12");
          line("store[u32 length] b, 12, %s", value("shift_right %s, 1", length));
        }
        case 6 -> line("guard %s #1 @%s", value("less %s, %s", index(), invariant()), state());
        case 8 -> {
          String before = sum;
          String rare = value("equal %s, 0", value("and %s, 3", sum));
          line("branch %s -> then%s, join%s\nthen%s *0.1:", rare, arm, arm, arm);
          line("call_routine[\"shorten\" native -1] b @%s", state());
          access();
          line("jump -> join%s\njoin%s *10:", arm, arm);
          sum = value("phi %s, %s", before, sum);
        }
        default -> access();
      }
    }
  }

  private String condition() {
    return switch (random.nextInt(4)) {
      case 0 -> value("and %s, 1", sum);
      case 1 -> value("less %s, %s", invariant(), invariant());
      case 2 -> value("less %s, 9", value("load[u32 length] b, 12"));
      default -> value("less %s, 50", access());
    };
  }

  /** Gives what was loaded or stored. */
  private String access() {
    String table = random.nextBoolean() ? "a" : "b";
    String index = index();
    boolean reuse = table.equals("a") && random.nextBoolean();
    String length = reuse ? "length_a" : value("load[u32 length] %s, 12", table);
    if (random.nextBoolean()) {
      line("guard %s #1 @%s", value("below %s, %s", value("add %s, -1", index), length), state());
    } else {
      line("guard %s #0 @%s", value("below %s, %s", length, index), state());
    }
    String elements = value("load[value storage] %s, 24", table);
    String offset = value("add %s, 16", value("shift_left %s, 3", index));
    if (random.nextInt(3) == 0) {
      line("store[i64 element] %s, %s, %s", elements, offset, sum);
      return sum;
    }
    String element = value("load[i64 element] %s, %s", elements, offset);
    sum = value("add %s, %s", sum, element);
    return element;
  }

  private String index() {
    String i = counters.getLast();
    return switch (random.nextInt(14)) {
      case 0, 1 -> value("add %s, %d", i, random.nextInt(-2, 3));
      case 2 -> value("subtract %s, %s", invariant(), i);
      case 3 -> value("add %s, %s", value("multiply %s, %s", pick(counters), invariant()), i);
      case 4 -> pick(counters);
      case 5 -> invariant();
      case 6 -> value("shift_left %s, %s", i, pick(List.of("1", "y")));
      case 7 -> value("%s %s #8", pick(List.of("sign_extend", "zero_extend")), i);
      default -> i;
    };
  }

  private String invariant() {
    return switch (random.nextInt(8)) {
      case 0, 1 -> "" + random.nextInt(7);
      case 2 -> value("add %s, %d", pick(invariants), random.nextInt(-2, 3));
      case 3 -> counters.size() > 1 ? counters.get(1) : "x";
      default -> pick(invariants);
    };
  }

  private String state() {
    List<String> values = new ArrayList<>(List.of(sum));
    for (String counter : counters) {
      values.add(value("box_integer %s", counter));
    }
    String caller =
        value(
            "state[\"caller\"] %s",
            value("virtual_object[16 0:i64 8:value] 0, %s", values.getLast()));
    return value("state[\"s%d\"] %s @%s", names, String.join(", ", values), caller);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String value(String format, Object... arguments) {
    String name = "t" + names++;
    line(name + " = " + format, arguments);
    return name;
  }

  private void line(String format, Object... arguments) {
    text.append(format.formatted(arguments)).append('\n');
  }
}
