package dev.perigee.lua.polyglot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.io.IOAccess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolyglotTest {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  private Context.Builder builder() {
    return Context.newBuilder("lua").option("engine.WarnInterpreterOnly", "false").out(output);
  }

  private String printed() {
    return output.toString(StandardCharsets.UTF_8);
  }

  @Test
  void resultsKeepTheirTypes() {
    try (Context lua = builder().build()) {
      assertEquals(Long.MAX_VALUE, lua.eval("lua", "return math.maxinteger").asLong());
      assertEquals(0.5, lua.eval("lua", "return 1 / 2").asDouble());
      assertEquals("né3", lua.eval("lua", "return 'né' .. #'né'").asString());
      assertTrue(lua.eval("lua", "local nothing").isNull());
      assertEquals(List.of(true, "b"), lua.eval("lua", "return true, 'b'").as(List.class));
      Value type = lua.eval("lua", "return function(v) return math.type(v) or type(v) end");
      assertEquals("integer", type.execute(1).asString());
      assertEquals("float", type.execute(1.0).asString());
      assertEquals("nil", type.execute((Object) null).asString());
      assertEquals("function", type.execute(type).asString());
      assertEquals("userdata", type.execute(new Object()).asString());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "on", "eager"})
  void parsedChunkRunsAgain(String mode) {
    try (Context lua = builder().option("lua.Jit", mode).build()) {
      Value chunk = lua.parse("lua", "for i = 1, 1000 do sum = (sum or 0) + i end return sum");
      assertFalse(lua.getBindings("lua").hasMember("sum"));
      assertEquals(500_500, chunk.execute().asInt());
      lua.getBindings("lua").putMember("sum", 1);
      assertEquals(500_501, chunk.execute().asInt());
    }
  }

  @Test
  void tableStaysGoodWhileItMoves() {
    try (Context lua = builder().build()) {
      Value table = lua.eval("lua", "t = setmetatable({10, x = 1}, {__index = {y = 2}}) return t");
      lua.eval("lua", "collectgarbage()");
      table.setArrayElement(1, "new");
      table.putMember("z", table);
      assertTrue(table.removeMember("x"));
      assertEquals(Set.of("z"), table.getMemberKeys());
      assertEquals(2, table.getMember("y").asInt());
      assertEquals(10, table.getArrayElement(0).asInt());
      assertEquals(table, table.getMember("z"));
      assertEquals("new", lua.eval("lua", "return t.z[2]").asString());
      assertThrows(IndexOutOfBoundsException.class, () -> table.getArrayElement(2));
    }
  }

  @Test
  @Timeout(60)
  void droppedValueIsCollected() {
    try (Context lua = builder().build()) {
      String make = "return setmetatable({}, {__gc = function() freed = (freed or 0) + 1 end})";
      Value kept = lua.eval("lua", make);
      lua.eval("lua", make);
      Value freed = lua.parse("lua", "collectgarbage() return freed");
      while (freed.execute().isNull()) {
        System.gc();
      }
      assertEquals(1, freed.execute().asInt());
      assertEquals(0, kept.getArraySize());
    }
  }

  @Test
  void errorsArePolyglotExceptions() {
    try (Context lua = builder().option("lua.MaxHeap", "32m").build()) {
      PolyglotException syntax =
          assertThrows(PolyglotException.class, () -> lua.parse("lua", "x="));
      assertTrue(syntax.isSyntaxError() && syntax.isIncompleteSource());
      assertEquals("Unnamed:1: ç", failure(lua, "error('ç')").getMessage());
      assertEquals("(error object is a table value)", failure(lua, "error{}").getMessage());
      String hog = "local t = {} while true do t = {t, ('x'):rep(1000)} end";
      assertEquals("not enough memory", failure(lua, hog).getMessage());
      assertEquals(2, lua.eval("lua", "return 1 + 1").asInt());
    }
    assertThrows(IllegalArgumentException.class, () -> builder().option("lua.Jit", "x").build());
  }

  private static PolyglotException failure(Context lua, String source) {
    PolyglotException e = assertThrows(PolyglotException.class, () -> lua.eval("lua", source));
    assertFalse(e.isInternalError(), e.toString());
    return e;
  }

  @Test
  void streamsAreTheContextsAndClosingRunsFinalizers() {
    try (Context lua = builder().in(new ByteArrayInputStream(new byte[] {'4', '2'})).build()) {
      lua.eval(
          "lua",
          "io.write(io.read('n') + 1) t = setmetatable({}, {__gc = function() io.write'!' end})");
      assertEquals("43", printed());
    }
    assertEquals("43!", printed());
  }

  @Test
  void exitEndsOnlyTheContext() {
    Context lua = builder().build();
    PolyglotException exit = failure(lua, "io.write('bye') pcall(os.exit, 7)");
    assertTrue(exit.isExit());
    assertEquals(7, exit.getExitStatus());
    assertEquals("bye", printed());
  }

  @Test
  void nothingOutsideIsReachableByDefault(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("kept.lua"), "return 1");
    try (Context lua = builder().build()) {
      lua.getBindings("lua").putMember("file", file.toString());
      lua.eval(
          "lua",
          """
          local function code(...) return (select(3, ...)) end
          print(code(io.open(file)), code(os.remove(file)), code(os.rename(file, file .. "2")))
          print(code(io.popen("true")), code(os.execute("true")), code(io.tmpfile()))
          print(loadfile(file), os.execute(), os.getenv("PATH"), (load(string.dump(code))))
          """);
    }
    assertEquals("13\t13\t13\n13\t13\t13\nnil\tfalse\tnil\tnil\n", printed());
    assertTrue(Files.exists(file));
  }

  @Test
  void permissionsGrantAccess(@TempDir Path folder) throws IOException {
    Context.Builder builder =
        builder()
            .allowIO(IOAccess.ALL)
            .allowCreateProcess(true)
            .environment("GREETING", "hello")
            .timeZone(ZoneId.of("Europe/Berlin"))
            .currentWorkingDirectory(folder);
    try (Context lua = builder.build()) {
      lua.eval(
          "lua",
          """
          io.open("m.lua", "w"):write("return "):close()
          local both = io.open("m.lua", "a+"):write(6)
          print(both:seek("set", 2), both:read("a"), (require "m"))
          print(os.getenv("GREETING"), io.popen("echo $GREETING"):read(), os.execute("exit 3"))
          print(os.date("%H %Z", 1e9 // 1), io.open("none"))
          io.open("unclosed", "w"):write("saved")
          """);
    }
    assertEquals(
        """
        2\tturn 6\t6
        hello\thello\tnil\texit\t3
        03 CEST\tnil\tnone: No such file or directory\t2
        """,
        printed());
    assertEquals("saved", Files.readString(folder.resolve("unclosed")));
  }
}
