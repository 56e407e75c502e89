package dev.perigee.jit.loops;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Header;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrInterpreter;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.ModelHeap;
import dev.perigee.jit.ir.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatepointBasesTest {
  private static final String ENTRY =
      """
      entry:
        n = incoming #1
        a = incoming #2
        b = incoming #3
        s = state
        c = less n, 3
        pa = derive a, n ^a
        pb = derive b, n ^b
      """;

  private static final String DIAMOND = "branch c -> left, join;left:;jump -> join;join:;";

  @AutoClose private final ModelHeap heap = new ModelHeap();

  private static String program(String lines) {
    return ENTRY + lines.replace(';', '\n') + "\nreturn 0";
  }

  private static Optimized bases(String lines) {
    return new Optimized(program(lines)).bases();
  }

  @Test
  void oneBaseNeedsNoPhi() {
    Optimized graph = bases(DIAMOND + "p:pointer = phi pa, a");
    assertSame(graph.node("a"), graph.node("p").base());
    assertEquals(1, graph.node("p").block().phis().size());
  }

  @Test
  void aConflictGetsAMergeOfBases() {
    Optimized graph = bases(DIAMOND + "p:pointer = phi pa, pb;q:pointer = select c, pb, pa");
    assertEquals(
        List.of(graph.node("a"), graph.node("b")), List.of(graph.node("p").base().inputs()));
    assertEquals(
        List.of(graph.node("c"), graph.node("b"), graph.node("a")),
        List.of(graph.node("q").base().inputs()));
  }

  @Test
  void needlessBasePhisArePruned() {
    Optimized graph =
        bases(
            DIAMOND
                + "t:value = phi a, b;p:pointer = phi pa, pb;jump -> head;head:;q:pointer = phi p,"
                + " r;r = derive q, 8;poll @s;branch c -> head, done;done:");
    assertSame(graph.node("t"), graph.node("r").base());
    assertEquals(1, graph.node("q").block().phis().size());
  }

  @Test
  void constantOffsetsAreDerivedAgainOnlyWhereThatIsCheaper() {
    Optimized graph =
        bases(
            "p = derive a, 16;poll @s;near = equal p, pa;x = load[i64 raw] p, 8;"
                + "call 0, b, 0 @s;far = equal p, pa");
    assertSame(graph.node("a"), graph.node("x").input(0));
    assertTrue(graph.node("x").input(1).isConstant(24));
    assertSame(graph.node("p"), graph.node("near").input(0));
    assertNotSame(graph.node("p"), graph.node("far").input(0));
    assertSame(graph.node("pa"), graph.node("far").input(1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          p = derive a, 8                                                  | no reference
          p = derive pa, 8 ^b                                              | another object
          p:pointer = select c, pa, pb ^a                                  | another object
          p:pointer = select c, pa, pb ^t;t:value = select c, a, b         | before its base
          DIAMOND p:pointer = phi pa, pb ^t;t:value = phi b, a             | another object
          p = add a, 16;poll @s;x = load[i64 raw] p, 0                     | integer
          p = add pa, 16;call 0, b, 0 @s;q = add p, 8;store[u8 raw] q, 0, 0 | integer
          p = add a, 16;poll @s;x = load[i64 raw] 0, p                     | integer
          p = add a, 0;jump -> h;h:;q = phi p, q;x = load[u8 raw] q, 0;poll @s;branch c -> h, d;d: | integer
          """)
  void theVerifierRejectsStaleAddresses(String lines, String complaint) {
    Graph graph = IrParser.parse(program(lines.replace("DIAMOND", DIAMOND) + ";poll @s"));
    String message =
        assertThrows(IllegalStateException.class, () -> StatepointVerifier.verify(graph))
            .getMessage();
    assertTrue(message.contains(complaint), message);
  }

  @Test
  void theVerifierAcceptsFreshAddressesAndDistances() {
    String lines = "d = subtract pa, a;poll @s;p = add a, d;x = load[i64 raw] p, 0;poll @s";
    assertDoesNotThrow(() -> StatepointVerifier.verify(IrParser.parse(program(lines))));
  }

  @Test
  void randomWebsOfPointersSurviveMoves() {
    for (int seed = 0; seed < Integer.getInteger("perigee.programs", 150); seed++) {
      String text = randomWeb(new Random(seed * 0x9E3779B97F4A7C15L));
      Outcome expected = run(IrParser.parse(text), new IrInterpreter(heap));
      Graph graph = new Optimized(text).bases().graph;
      assertEquals(expected, run(graph, new IrInterpreter(heap).moving()), text);
    }
  }

  private Outcome run(Graph graph, IrInterpreter interpreter) {
    heap.reset();
    long[] objects = new long[3];
    for (int i = 0; i < objects.length; i++) {
      objects[i] = heap.object(2, Header.RAW_WORDS, 0, new Random(i).longs(64 + i).toArray());
    }
    return interpreter.run(graph, objects);
  }

  /** A loop whose pointers are shuffled by phis and selects, with safepoints in between. */
  private static String randomWeb(Random random) {
    StringBuilder text = new StringBuilder("entry:\na = incoming #2\nb = incoming #3\n");
    text.append("c = incoming #4\ns = state\nd = derive a, 16\njump -> head\nhead:\n");
    List<String> pool = new ArrayList<>(List.of("a", "b", "c", "d"));
    List<String> initial = List.copyOf(pool);
    pool.addAll(List.of("p0", "p1", "p2"));
    StringBuilder body = new StringBuilder("h0 = add hash, 0\n");
    int steps = 7;
    for (int i = 0; i < steps; i++) {
      String x = pool.get(random.nextInt(pool.size()));
      String y = pool.get(random.nextInt(pool.size()));
      String step =
          switch (random.nextInt(4)) {
            case 0 -> "q$ = derive X, 8";
            case 1 -> "q$:pointer = select odd$, X, Y";
            case 2 ->
                "branch odd$ -> arm$, join$\narm$:\njump -> join$\njoin$:\nq$:pointer = phi X, Y";
            default -> "q$ = derive X, 0\ncall 0, 1, 0 @s";
          };
      String use = "\npoll @s\nw$ = load[i64 raw] q$, 16\nh" + (i + 1) + " = add h$, w$\n";
      body.append(
          ("odd$ = less h$, 0\n" + step + use)
              .replace("$", "" + i)
              .replace("X", x)
              .replace("Y", y));
      pool.add("q" + i);
    }
    for (int i = 0; i < 3; i++) {
      String first = initial.get(random.nextInt(initial.size()));
      String again = pool.get(random.nextInt(pool.size()));
      text.append("p%d:pointer = phi %s, %s\n".formatted(i, first, again));
    }
    text.append("hash = phi 0, h%d\ni = phi 0, next\n".formatted(steps)).append(body);
    text.append("next = add i, 1\nmore = less next, 4\nbranch more -> head, done\n");
    return text + "done:\nreturn 1, h" + steps;
  }
}
