package dev.perigee.lua.parser;

import static dev.perigee.lua.bytecode.Chunks.compile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected messages are those of Lua 5.4.8. */
class SyntaxErrorTest {
  static List<Arguments> mistakes() {
    return List.of(
        arguments("x =", "t:1: unexpected symbol near <eof>"),
        arguments("x y", "t:1: syntax error near 'y'"),
        arguments("f() = 1", "t:1: syntax error near '='"),
        arguments("(a) = 1", "t:1: syntax error near '='"),
        arguments("a:b", "t:1: function arguments expected near <eof>"),
        arguments("if x then\n\nelse", "t:3: 'end' expected (to close 'if' at line 1) near <eof>"),
        arguments("f(1\n2)", "t:2: ')' expected (to close '(' at line 1) near '2'"),
        arguments("return 1 x()", "t:1: <eof> expected near 'x'"),
        arguments("for i do end", "t:1: '=' or 'in' expected near 'do'"),
        arguments("function f(a,) end", "t:1: <name> or '...' expected near ')'"),
        arguments(
            "function f() return ... end",
            "t:1: cannot use '...' outside a vararg function near '...'"),
        arguments("local 1", "t:1: <name> expected near '1'"),
        arguments("x = 3x", "t:1: malformed number near '3x'"),
        arguments("x = 0x.p1", "t:1: malformed number near '0x.p1'"),
        arguments("x = 1..2", "t:1: malformed number near '1..2'"),
        arguments("a\001", "t:1: syntax error near '<\\1>'"),
        arguments("\377", "t:1: unexpected symbol near '<\\255>'"),
        arguments("x = 'a\\65\nb'", "t:1: unfinished string near ''aA'"),
        arguments("x = 'a", "t:1: unfinished string near <eof>"),
        arguments("x = '\\q'", "t:1: invalid escape sequence near ''\\q'"),
        arguments("x = '\\x4g'", "t:1: hexadecimal digit expected near ''\\x4g'"),
        arguments("x = '\\256'", "t:1: decimal escape too large near ''\\256''"),
        arguments("x = '\\u1'", "t:1: missing '{' near ''\\u1'"),
        arguments("x = '\\u{80000000}'", "t:1: UTF-8 value too large near ''\\u{80000000'"),
        arguments("x = '\\u{1'", "t:1: missing '}' near ''\\u{1''"),
        arguments("x = [=", "t:1: invalid long string delimiter near '[='"),
        arguments(
            "\r\n\n\r--[==[\n]]", "t:4: unfinished long comment (starting at line 3) near <eof>"),
        arguments("[=[\na]=]", "t:2: unexpected symbol near '[=[a]=]'"),
        arguments("break", "t:1: break outside loop at line 1"),
        arguments("goto a do ::a:: end", "t:1: no visible label 'a' for <goto> at line 1"),
        arguments("::a::\ndo ::a:: end", "t:2: label 'a' already defined on line 1"),
        arguments(
            "goto a local x ::a:: x()",
            "t:1: <goto a> at line 1 jumps into the scope of local 'x'"),
        arguments(
            "repeat goto a local x ::a:: until x",
            "t:1: <goto a> at line 1 jumps into the scope of local 'x'"),
        arguments(
            "::a:: function f() goto a end", "t:1: no visible label 'a' for <goto> at line 1"),
        arguments("local x <const> = 1 x = 2", "t:1: attempt to assign to const variable 'x'"),
        arguments(
            "local x <close> function f() x = 2 end",
            "t:1: attempt to assign to const variable 'x'"),
        arguments("local x <final>", "t:1: unknown attribute 'final'"),
        arguments(
            "local x <close>, y <close>", "t:1: multiple to-be-closed variables in local list"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void reportsAsLuaDoes(String source, String message) {
    assertEquals(message, errorOf(source));
  }

  @Test
  void limitsLocals() {
    assertEquals(200, compile("local " + names("a", 200)).locals().size());
    assertEquals(
        "t:1: too many local variables (limit is 200) in main function near <eof>",
        errorOf("local " + names("a", 201)));
  }

  @Test
  void limitsUpvalues() {
    String outer = "local " + names("a", 128) + " function f() local " + names("b", 128);
    String uses = "x = {" + names("a", 128) + "," + names("b", 127) + "}";
    assertEquals(
        "t:2: too many upvalues (limit is 255) in function at line 2 near '}'",
        errorOf(outer + "\nfunction g() " + uses + " end end"));
  }

  @Test
  void limitsRegisters() {
    assertEquals(254, compile("f(" + names("a", 253) + ")").registerCount());
    assertEquals(
        "t:1: function or expression needs too many registers near <eof>",
        errorOf("f(" + names("a", 254) + ")"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "f{", "do ", "function f() ", "a,", "a(1^", "a(a..", "a(-"})
  void limitsNesting(String opening) {
    assertEquals("C stack overflow", errorOf(opening.repeat(100_000)));
  }

  private static String errorOf(String source) {
    return assertThrows(SyntaxError.class, () -> compile(source)).getMessage();
  }

  private static String names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(Collectors.joining(","));
  }
}
