package dev.perigee.jit.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Reads listings, to hold the shapes that speed depends on. */
class CodeQualityTest {
  private static final String SUM =
      """
      entry:
        array = incoming #2
        length = load[u32 length] array, 12
        jump -> head
      head *100:
        i:int = phi 0, next
        sum:int = phi 0, total
        more = less i, length
        branch more -> body, done
      body *99:
        scaled = shift_left i, 3
        offset = add scaled, 16
        element = load[i64 elements] array, offset
        odd = equal element, 7
        branch odd -> rare, join
      rare *RARE:
        s = state[p] array
        call 9437184, 1, 0 @s
        jump -> join
      join <- body, rare *99:
        total = add sum, element
        next = add i, 1
        jump -> head
      done:
        return 1, sum
      """;

  private final Runner runner = new Runner(true);

  @AfterEach
  void close() {
    runner.close();
  }

  @Test
  void coldCallLeavesTheLoopAlone() {
    runner.compile(SUM.replace("RARE", "0.001"));
    List<String> loop = instructions(50);
    assertEquals("add add cmp jge mov cmp jne jmp", mnemonics(loop), runner.listing.toString());
    assertFalse(String.join("\n", loop).contains("rbp"));
    assertTrue(loop.get(4).endsWith("*8+0x10]"), loop.get(4));
  }

  @Test
  void invariantsAreSpilledOutsideALoopThatCalls() {
    runner.compile(SUM.replace("RARE", "90"));
    long stores = instructions(50).stream().filter(line -> line.startsWith("mov [rbp")).count();
    assertEquals(3, stores, runner.listing.toString());
  }

  @Test
  void guardsCompareWithMemoryAndShareAStub() {
    runner.compile(
        """
        entry:
          table = incoming #2
          s = state[p] table
          reference = is_reference table
          guard["shape"] reference #1 @s
          shape = load[u32 shape] table, 4
          same = equal shape, 70000
          guard["shape"] same #1 @s
          word = load[value fields] table, 16
          integer = is_integer word
          guard["shape"] integer #1 @s
          n = unbox_integer word
          return 1, n
        """);
    String listing = runner.listing.toString();
    assertTrue(mnemonics(instructions(0)).contains("test jne cmp jne mov cmp jb"), listing);
    assertEquals(1, instructions(0).stream().filter(line -> line.startsWith("jb ")).count());
    assertEquals(1, instructions(0).stream().filter(line -> line.startsWith("call")).count());
  }

  @Test
  void headerIsOneStore() {
    runner.compile(
        """
        entry:
          object = allocate 16
          store[u8 fixed] object, 0, 2
          store[u8 fixed] object, 1, 0
          store[u8 fixed] object, 2, 1
          store[u8 fixed] object, 3, 2
          store[u32 fixed] object, 4, 0
          return 1, object
        """);
    assertTrue(instructions(0).contains("mov qword ptr [rsi], 0x2010002"), "" + runner.listing);
  }

  @Test
  void shiftsThatRotateAreOneInstruction() {
    runner.compile(
        """
        entry:
          x = incoming #1
          a = shift_right_unsigned x, 1
          b = shift_right_unsigned x, 7
          c = shift_left x, 63
          ab = xor a, b
          mixed = xor ab, c
          low = and mixed, 0xffffffff
          up = shift_left low, 5
          down = shift_right_unsigned low, 27
          both = or up, down
          result = and both, 0xffffffff
          return 1, result
        """);
    String code = String.join("\n", instructions(0));
    assertTrue(code.matches("(?s).*rol r\\w+, 0x3f.*rol (e\\w+|r\\d+d), 5.*"), code);
    assertFalse(code.contains("shl"), code);
  }

  @Test
  void frugalHelperCostsNoSpills() {
    runner.defineHelper("twice", "entry:\n p = parameter\n r = add p, p\n return r");
    int frameSize =
        runner
            .compile(
                """
                entry:
                  kept = incoming #2
                  count = incoming #1
                  s = state[p] kept
                  r:int = call_routine[twice] count @s
                  sum = add r, count
                  return 2, kept, sum
                """)
            .frameSize();
    assertEquals(16, frameSize, runner.listing.toString());
  }

  /** Those of the blocks that run at least this often; the last block's include slow paths. */
  private List<String> instructions(double frequency) {
    List<String> found = new ArrayList<>();
    boolean wanted = false;
    for (String line : runner.listing.toString().lines().toList()) {
      if (line.startsWith("m")) {
        wanted = Double.parseDouble(line.replaceAll(".*\\*|:", "")) >= frequency;
      } else if (wanted) {
        found.add(line.strip().replaceFirst("\\w+ +", ""));
      }
    }
    return found;
  }

  private static String mnemonics(List<String> instructions) {
    return String.join(" ", instructions.stream().map(line -> line.split(" ")[0]).toList());
  }
}
