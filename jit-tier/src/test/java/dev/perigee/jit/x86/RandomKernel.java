package dev.perigee.jit.x86;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Vm;
import java.util.Random;

/**
 * The text of a seeded loop over arrays. The integer arrays a and b and the float arrays f and g
 * are arguments; the limit n, an offset m and a float z are in the context. A poll's state holds
 * the iterations done twice over: as a counter, and as a reduction.
 */
final class RandomKernel {
  /** Indices stay this far from both ends, unless the limit is too large. */
  static final int MARGIN = 16;

  private static final String[] INTEGER_OPS = {"add", "subtract", "multiply", "and", "or", "xor"};
  private static final String[] SHIFTS = {"shift_left", "shift_right", "shift_right_unsigned"};
  private static final String[] FLOAT_OPS = {"add", "subtract", "multiply", "divide"};
  private static final String[] FLOAT_FUNCTIONS = {"negate", "abs", "sqrt", "floor", "ceil"};

  private final Random random;
  private final StringBuilder body = new StringBuilder();
  private int names;

  private RandomKernel(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  static String text(long seed, boolean polls) {
    return new RandomKernel(seed).loop(polls);
  }

  private String loop(boolean polls) {
    boolean down = random.nextInt(3) == 0;
    boolean testsFirst = random.nextBoolean();
    String test =
        (down ? "more = less 1, i\n" : "more = less i, n\n")
            + "branch more -> on, done\non *100:\n";
    body.append(testsFirst ? test : "");
    String counted =
        emit("add ones, " + emit("and " + emit("or " + element("a", "i64", "i") + ", 1") + ", 1"));
    // Many invariants, to run out of vector registers.
    if (random.nextInt(8) == 0) {
      String sum = element("b", "i64", "i");
      for (int i = 0; i < 20; i++) {
        sum = emit((i % 2 == 0 ? "xor " : "add ") + sum + ", " + random.nextLong());
      }
      store("b", "i64", "i", sum);
    }
    for (int i = random.nextInt(3); i > 0; i--) {
      statement(2);
    }
    String total = reduction();
    body.append(testsFirst ? "" : test);
    return """
    entry:
      a = incoming #2
      b = incoming #3
      f = incoming #4
      g = incoming #5
      n = load[i64 fixed] context, %d
      m = load[i64 fixed] context, %d
      z = load[f64 fixed] context, %d
      before = state["before"] a
      checkpoint @before
      jump -> head
    head *100:
      i = phi %s, next
      steps = phi 0, stepped
      ones = phi 0, %s
      sum = phi m, %s
      boxed_steps = box_integer steps
      boxed_ones = box_integer ones
      s = state["loop"] boxed_steps, boxed_ones
      %s
      %s
      next = add i, %d
      stepped = add steps, 1
      jump -> head
    done:
      return 3, %s, i, ones
    """
        .formatted(
            Vm.LANGUAGE_FIELDS,
            Vm.LANGUAGE_FIELDS + 8,
            Vm.LANGUAGE_FIELDS + 16,
            down ? "n" : "1",
            counted,
            total,
            polls ? "poll @s" : "",
            body,
            down ? -1 : 1,
            testsFirst ? "sum" : total);
  }

  private String reduction() {
    String x = integer(2);
    return switch (random.nextInt(8)) {
      case 0 -> emit("subtract " + emit("add sum, " + x) + ", " + integer(1));
      case 1 -> emit(pick("and", "or", "xor") + " sum, " + x);
      case 2 ->
          emit(
              "select "
                  + emit(pick("less sum, " + x, "less " + x + ", sum"))
                  + ", "
                  + pick("sum, " + x, x + ", sum"));
      case 3 -> choose(emit(pick("less sum, " + x, "less " + x + ", sum")), x, "sum");
      case 4 -> choose(condition(1), "sum", emit("add sum, " + x));
      // These carry a value in ways that lanes cannot.
      case 5 ->
          emit(
              pick(
                  "subtract " + x + ", sum",
                  "add sum, sum",
                  "add " + emit("xor sum, 5") + ", " + x));
      default -> emit("add sum, " + x);
    };
  }

  private String choose(String condition, String yes, String no) {
    String name = "l" + names++;
    body.append(
        "branch %2$s -> %1$s_then, %1$s_join\n%1$s_then *50:\njump -> %1$s_join\n%1$s_join *100:\n"
            .formatted(name, condition));
    return emit("phi " + no + ", " + yes);
  }

  private void statement(int depth) {
    int kind = random.nextInt(depth == 0 ? 2 : 3);
    if (kind == 0) {
      store(pick("a", "b", "b"), "i64", index(false), integer(2));
    } else if (kind == 1) {
      store(pick("f", "g", "g"), "f64", index(false), real(3));
    } else {
      String name = "l" + names++;
      String condition = condition(1);
      body.append(
          "branch %2$s -> %1$s_then, %1$s_else\n%1$s_then *50:\n".formatted(name, condition));
      statement(depth - 1);
      body.append("jump -> %1$s_join\n%1$s_else *50:\n".formatted(name));
      if (random.nextBoolean()) {
        statement(depth - 1);
      }
      body.append("jump -> %1$s_join\n%1$s_join *100:\n".formatted(name));
    }
  }

  private String index(boolean maySkip) {
    return switch (random.nextInt(maySkip ? 10 : 8)) {
      case 0 -> emit("add i, " + (random.nextInt(19) - 9));
      case 1 -> emit("add i, m");
      case 2 -> emit("subtract n, i");
      case 8 -> pick("3", emit("add i, i"));
      case 9 -> emit("shift_left " + emit("subtract n, i") + ", 1");
      default -> "i";
    };
  }

  private String integer(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 8)) {
      case 0 -> pick("i", "m", "steps", "" + random.nextLong());
      case 1, 2 -> element(pick("a", "a", "b"), "i64", index(true));
      case 3 -> emit(pick(SHIFTS) + " " + integer(depth - 1) + ", " + random.nextInt(64));
      case 4 -> emit("select " + condition(depth - 1) + ", " + integer(0) + ", " + integer(0));
      case 5 -> condition(depth - 1);
      default -> emit(pick(INTEGER_OPS) + " " + integer(depth - 1) + ", " + integer(depth - 1));
    };
  }

  private String real(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 8)) {
      case 0 -> pick("z", "0.25", "-0.0");
      case 1, 2 -> element(pick("f", "f", "g"), "f64", index(true));
      case 3 -> emit("float_" + pick(FLOAT_FUNCTIONS) + " " + real(depth - 1));
      case 4 -> emit("int_to_float " + integer(depth - 1));
      default -> emit("float_" + pick(FLOAT_OPS) + " " + real(depth - 1) + ", " + real(depth - 1));
    };
  }

  private String condition(int depth) {
    String test =
        random.nextBoolean()
            ? emit(pick("less ", "below ", "equal ") + integer(depth) + ", " + integer(0))
            : emit(
                "float_" + pick("less ", "less_equal ", "equal ") + real(depth) + ", " + real(0));
    return random.nextInt(4) == 0 ? emit("xor " + test + ", 1") : test;
  }

  private String element(String array, String width, String index) {
    return emit("load[%1$s %1$s_element] %2$s".formatted(width, address(array, index)));
  }

  private void store(String array, String width, String index, String value) {
    String address = address(array, index);
    body.append("store[%1$s %1$s_element] %2$s, %3$s\n".formatted(width, address, value));
  }

  private String address(String array, String index) {
    String shifted = emit("add " + index + ", " + MARGIN);
    String length = emit("load[u32 fixed] " + array + ", " + Header.LENGTH);
    String inside = emit("below " + shifted + ", " + length);
    body.append("guard ").append(inside).append(" #1 @s\n");
    return array + ", " + emit("add " + emit("shift_left " + shifted + ", 3") + ", " + Header.BODY);
  }

  private String emit(String definition) {
    String name = "t" + names++;
    body.append(name).append(" = ").append(definition).append('\n');
    return name;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
