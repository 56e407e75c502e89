package dev.perigee.lua.bytecode;

import static dev.perigee.lua.bytecode.Chunks.compile;
import static dev.perigee.lua.bytecode.Chunks.last;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.perigee.lua.bytecode.Names.Name;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          f(1) | CALL | global | f
          local f f(a or b) | CALL | local | f
          local f g = function() return f end f() | CALL | local | f
          _ENV() | CALL | upvalue | _ENV
          return a.b.c() | TAIL_CALL | field | c
          a:m() | CALL | method | m
          a[1]() | CALL | field | integer index
          a[1000]() | CALL | field | ?
          a[b]() | CALL | field | ?
          ("s")() | CALL | constant | s
          local _ENV = {} f() | CALL | global | f
          local _ENV = {} function g() return x end f() | CALL | global | f
          a._ENV.f() | CALL | field | f
          ("_ENV").f() | CALL | field | f
          for k in f do end | ITERATE | for iterator | for iterator
          x = a // b | FLOOR_DIVIDE | metamethod | idiv
          x = a >= b | LESS_EQUAL | metamethod | le
          local a <close> | CLOSE | metamethod | close
          """)
  void namesCallees(String source, Opcode op, String kind, String name) {
    Prototype main = compile(source);
    assertEquals(new Name(kind, name), Names.ofCallee(main, last(main, op)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"(a or b)()", "f()()", "(a + b)()", "(1)()", "local a, b (a and b)()"})
  void computedValuesHaveNoName(String source) {
    Prototype main = compile(source);
    assertNull(Names.ofCallee(main, last(main, Opcode.CALL)));
  }

  @Test
  void namesOperands() {
    Prototype main = compile("return a.x & 'text'");
    int pc = last(main, Opcode.BIT_AND);
    Instruction and = main.code().get(pc);
    assertEquals(new Name("field", "x"), Names.ofOperand(main, pc, and.b()));
    assertEquals(new Name("constant", "text"), Names.ofOperand(main, pc, and.c()));
  }

  @Test
  void shortensChunkNames() {
    assertEquals("?", ChunkName.shorten(null));
    assertEquals("x".repeat(59), ChunkName.shorten("=" + "x".repeat(70)));
    assertEquals("x".repeat(59), ChunkName.shorten("@" + "x".repeat(59)));
    assertEquals("..." + "x".repeat(55) + "y", ChunkName.shorten("@" + "x".repeat(59) + "y"));
    assertEquals("[string \"a...\"]", ChunkName.shorten("a\nb"));
    assertEquals("[string \"" + "x".repeat(44) + "\"]", ChunkName.shorten("x".repeat(44)));
    assertEquals("[string \"" + "x".repeat(45) + "...\"]", ChunkName.shorten("x".repeat(45)));
  }
}
