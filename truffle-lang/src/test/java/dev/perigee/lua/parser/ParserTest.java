package dev.perigee.lua.parser;

import static dev.perigee.lua.bytecode.Chunks.compile;
import static dev.perigee.lua.bytecode.Chunks.last;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.lua.bytecode.Constant;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.bytecode.Prototype;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
  @Test
  void decodesStrings() {
    assertEquals(new Constant.Text("\007\n\\'A1\377"), valueOf("'\\a\\n\\\\\\'\\0651\\xfF'"));
    assertEquals(new Constant.Text("ab\nc"), valueOf("'a\\z \n b\\\r\nc'"));
    assertEquals(new Constant.Text("a]]\n\n"), valueOf("[=[\na]]\r\n\r]=]"));
    assertEquals(
        new Constant.Text("\177\302\200\340\240\200\375\277\277\277\277\277"),
        valueOf("'\\u{7f}\\u{80}\\u{800}\\u{7FFFFFFF}'"));
  }

  @Test
  void foldsConstants() {
    assertEquals(new Constant.Int(-4), valueOf("-7 // 2"));
    assertEquals(new Constant.Real(-512), valueOf("-2 ^ 3 ^ 2"));
    assertEquals(new Constant.Int(6), valueOf("1 << 2.0 | ~-3"));
    assertEquals(new Constant.Int(5), valueOf("nil or (true and 5)"));
    assertEquals(new Constant.Bool(false), valueOf("not 0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1 // 0", "1 % 0", "1.5 | 1", "-0.0", "'1' + 1", "1e999 - 1e999"})
  void leavesDoubtfulOperationsToRunTime(String expression) {
    assertEquals(1, compile("local k <const> = " + expression).locals().size());
  }

  @Test
  void constantsAreNotCaptured() {
    Prototype main = compile("local k <const> = 'k' return function() return k end");
    assertEquals(List.of(), main.locals());
    assertEquals(List.of(), main.children().getFirst().upvalues());
  }

  @Test
  void flushesListItemsInFifties() {
    Prototype main = compile("return {" + "1,".repeat(120) + "}");
    assertEquals(51, main.registerCount());
    assertEquals(
        new Instruction(Opcode.SET_LIST, 0, 20, 100, 0),
        main.code().get(last(main, Opcode.SET_LIST)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"+a", "==a", ".b", "()", ":m()", " and a or b", " then elseif a"})
  void compilesLongChainsInFewRegisters(String link) {
    Prototype main = compile("if a" + link.repeat(20_000) + " then end");
    assertTrue(main.code().size() > 20_000);
    assertTrue(main.registerCount() <= 2);
  }

  /** A '/' stands for a line break; the lines are those of Lua 5.4.8's instructions. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          if/f()/then/a=1/else/a=2/end | 2 3 4 6 7
          a = b[1]/+/b[2] | 1 2 3 2 3
          local a/local b/a = 1 | 1 3
          local a = 1/a = 1000 </a/f() | 1 2 3 4
          local a = 1/a = 1 -/a/f() | 1 3 2 4
          local a = 1/a = a +/a/f(function() return a end) | 1 2 4
          do local a = 1/if a then/f(function() return a end)/end/end/f() | 1 2 3 4 6
          do local a = 1/if a then/f()/end/end/f() | 1 2 3 6
          """)
  void linesFallAsInLua(String source, String expected) {
    int[] lines = compile(source.replace('/', '\n')).lines();
    StringBuilder changes = new StringBuilder();
    for (int pc = 1; pc < lines.length; pc++) {
      if (lines[pc] != lines[pc - 1]) {
        changes.append(' ').append(lines[pc]);
      }
    }
    assertEquals(expected, changes.toString().strip(), Arrays.toString(lines));
  }

  private static Constant valueOf(String expression) {
    Prototype main = compile("return " + expression);
    assertEquals(Opcode.MOVE, main.code().get(1).op());
    return main.constants().get(~main.code().get(1).b());
  }
}
