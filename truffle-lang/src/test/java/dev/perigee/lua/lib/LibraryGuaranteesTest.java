package dev.perigee.lua.lib;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.bytecode.BinaryChunk;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.lib.base.BaseLibrary;
import dev.perigee.lua.lib.base.CoroutineLibrary;
import dev.perigee.lua.lib.base.Loader;
import dev.perigee.lua.lib.debug.DebugLibrary;
import dev.perigee.lua.lib.table.TableLibrary;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.parser.SyntaxError;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the libraries promise beyond PUC Lua, so that no script can take its output from there. */
class LibraryGuaranteesTest {
  private final LuaContext context = Contexts.bare(LuaOptions.of(JitOptions.Mode.OFF));

  @BeforeEach
  void openLibraries() {
    BaseLibrary.open(context);
    CoroutineLibrary.open(context);
    TableLibrary.open(context);
    DebugLibrary.open(context);
  }

  @AfterEach
  void close() {
    context.close();
  }

  @Test
  void sortStaysFarFromQuadraticAgainstAnAdversary() {
    String comparisons =
        run(
            """
            local size, decided, candidate, comparisons = 2048, 0, nil, 0
            local items, values = {}, {}
            for i = 1, size do items[i], values[i] = i, size + 1 end
            table.sort(items, function(a, b)
              comparisons = comparisons + 1
              if values[a] > size and values[b] > size then
                decided = decided + 1
                values[a == candidate and a or b] = decided
              end
              candidate = values[a] > size and a or values[b] > size and b or candidate
              return values[a] < values[b]
            end)
            return tostring(comparisons)
            """);
    assertTrue(Integer.parseInt(comparisons) < 6 * 2048 * 11, comparisons);
  }

  @Test
  void debugNeitherShowsNorReplacesTheSavedResultsOfAReturn() {
    assertEquals(
        "1 2 3",
        run(
            """
            local function meddle()
              for i = 2, 9 do
                local _, value = debug.getlocal(2, i)
                assert(value == nil)
                debug.setlocal(2, i, 0.5)
              end
              collectgarbage()
            end
            local function source()
              local guard <close> = setmetatable({}, {__close = meddle})
              return table.unpack({1, 2, 3})
            end
            return table.concat({source()}, " ")
            """));
  }

  @Test
  void debugLeavesTheUpvaluesOfBuiltinsAlone() {
    assertEquals(
        "ran",
        run(
            """
            local wrapped = coroutine.wrap(function() return "ran" end)
            assert(debug.setupvalue(wrapped, 1, {}) == nil)
            return wrapped()
            """));
  }

  @Test
  void aContextCanForbidBinaryChunks() {
    byte[] chunk = BinaryChunk.write(Parser.parse(bytes("return 'loaded'"), "=test"), false);
    assertEquals("loaded", run(chunk));
    context.setAllowsBinaryChunks(false);
    assertEquals(
        "attempt to load a binary chunk (not allowed in this context)",
        assertThrows(SyntaxError.class, () -> run(chunk)).getMessage());
    assertEquals("text", run("return 'text'"));
  }

  private String run(String source) {
    return run(bytes(source));
  }

  private String run(byte[] chunk) {
    long function = Loader.load(context, chunk, "=test", "bt", context.globals());
    ValueLists.set(context.vm());
    boolean succeeded = context.tryCall(function);
    String result = Strings.toJava(ValueLists.at(context.vm(), 0));
    assertTrue(succeeded, result);
    return result;
  }

  private static byte[] bytes(String source) {
    return source.getBytes(StandardCharsets.ISO_8859_1);
  }
}
