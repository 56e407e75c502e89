package dev.perigee.lua.polyglot;

import static dev.perigee.lua.polyglot.Embedded.builder;
import static dev.perigee.lua.polyglot.Embedded.failure;
import static dev.perigee.lua.polyglot.Embedded.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Lua's values and errors, as Java sees them. */
class ValuesTest {
  private final Context lua = builder().build();

  @AfterEach
  void close() {
    lua.close();
  }

  @Test
  void tablesHaveHashEntries() {
    Value table = run(lua, "return {10, [2.5] = 'half', [true] = false, name = 'n'}");
    assertEquals(4, table.getHashSize());
    assertEquals("half", table.getHashValue(2.5).asString());
    assertTrue(table.removeHashEntry(true));
    assertFalse(table.hasHashEntry(true));
    table.putHashEntry(2, 20);
    assertEquals(
        Map.of(1L, 10L, 2L, 20L, 2.5, "half", "name", "n"),
        Map.copyOf((Map<?, ?>) table.as(Map.class)));
    assertThrows(PolyglotException.class, () -> table.putHashEntry(Double.NaN, 1));
  }

  @Test
  void sequencesAreListsAndRecordsAreMaps() {
    Value list = run(lua, "return {'a', 'b', {x = 1}}");
    assertEquals("a", list.getIterator().getIteratorNextElement().asString());
    assertTrue(list.removeArrayElement(0));
    assertEquals(List.of("b", Map.of("x", 1L)), list.as(Object.class));
    assertEquals(List.of(), run(lua, "return {}").as(Object.class));
    String virtual = "{__len = function() return 2 end, __index = function(_, i) return i * i end}";
    assertEquals(
        List.of(1L, 4L), run(lua, "return setmetatable({}, " + virtual + ")").as(List.class));
  }

  @Test
  void functionsImplementInterfaces() {
    Value module = run(lua, "return {twice = function(x) return 2 * x end}");
    assertEquals(8, module.invokeMember("twice", 4).asInt());
    assertEquals(6, module.getMember("twice").as(LongUnaryOperator.class).applyAsLong(3));
  }

  @Test
  void stringsAreUtf8AndOtherBytesSurvive() {
    assertEquals(7, run(lua, "return #...", "€😀").asInt());
    Value binary = run(lua, "return 'a\\255'");
    assertTrue(binary.asString().startsWith("a"));
    assertArrayEquals(new byte[] {'a', -1}, binary.as(byte[].class));
    assertTrue(run(lua, "return ... == 'a\\255'", binary).asBoolean());
  }

  @Test
  void chunkStartsInTheGlobalsEachTime() {
    Value chunk = lua.parse("lua", "local seen = print ~= nil; _ENV = {}; return seen");
    assertTrue(chunk.execute().asBoolean() && chunk.execute().asBoolean());
  }

  @Test
  void errorsHaveLocationsAndLuaFrames() {
    String text =
        "local function inner()\n  error('no')\nend\nfunction outer() inner() end\nouter()";
    Source source = Source.newBuilder("lua", text, "a.lua").buildLiteral();
    PolyglotException e = assertThrows(PolyglotException.class, () -> lua.eval(source));
    assertEquals("a.lua:2: no", e.getMessage());
    assertEquals(source, e.getSourceLocation().getSource());
    assertEquals("  error('no')", e.getSourceLocation().getCharacters().toString());
    List<String> frames = new ArrayList<>();
    for (PolyglotException.StackFrame frame : e.getPolyglotStackTrace()) {
      if (frame.isGuestFrame()) {
        frames.add(frame.getRootName() + ":" + frame.getSourceLocation().getStartLine());
      }
    }
    assertEquals(List.of("inner:2", "outer:4", "main chunk:5"), frames);
    assertEquals(3, failure(lua, "x = 1\n\nx = = 2").getSourceLocation().getStartLine());
    assertEquals(
        2, failure(lua, "load('\\nlocal x = {} + 1')()").getSourceLocation().getStartLine());
  }

  @Test
  void errorValueReachesJava() {
    Value raised = failure(lua, "error{code = 7}").getGuestObject().getMember("value");
    assertEquals(7, raised.getMember("code").asInt());
  }

  @Test
  void binaryChunksNeedTheOption() {
    String reload = "return assert(load(string.dump(function() return 5 end)))()";
    assertTrue(failure(lua, reload).getMessage().contains("binary chunk"));
    try (Context allowed = builder().option("lua.AllowBinaryChunks", "true").build()) {
      assertEquals(5, run(allowed, reload).asInt());
    }
  }

  @Test
  void hostIsOutOfReachByDefault() {
    assertTrue(failure(lua, "java.type('java.lang.System')").getMessage().contains("not allowed"));
    assertTrue(run(lua, "return (...).getClass or (...).add", new ArrayList<>()).isNull());
  }
}
