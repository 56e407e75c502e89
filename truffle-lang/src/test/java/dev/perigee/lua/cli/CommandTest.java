package dev.perigee.lua.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.host.ProcessHost;
import dev.perigee.lua.lib.StandardLibraries;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
  private static Run run(String... words) {
    return Run.of(List.of(words));
  }

  @Test
  void stepsRunInOrderBeforeTheScript() {
    String script = "print(s == string, arg[-1], arg[0], ...)";
    Run run = Run.withInput(script, List.of("-ls=string", "-e", "arg[2] = 'b'", "-", "-a"));
    assertEquals(new Run(0, "true\targ[2] = 'b'\t-\t-a\tb\n", ""), run);
  }

  @Test
  void errorHasATracebackAndEndsTheRun() {
    String errors =
        """
        perigee: (command line):1: no
        stack traceback:
        \t[C]: in function 'error'
        \t(command line):1: in main chunk
        \t[C]: in ?
        """;
    assertEquals(new Run(1, "a", errors), run("-e", "io.write'a' error'no'", "-eprint'b'"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -x                   | unrecognized option '-x'
          -iv                  | unrecognized option '-iv'
          -e                   | '-e' needs argument
          --jit=fast           | bad option '--jit=fast' (on, off or eager expected)
          --max-heap=0         | bad option '--max-heap=0' (a size such as 64m or 2g expected)
          --gc-stress=x        | bad option '--gc-stress=x' (a positive whole number expected)
          --jit-disable=none   | bad option '--jit-disable=none' (the passes are
          /no/script           | cannot open /no/script: No such file or directory
          /                    | cannot read /: Is a directory
          -ex=                 | (command line):1: unexpected symbol near <eof>
          -eerror{}            | (error object is a table value)
          """)
  void mistakesAreExplained(String word, String message) {
    Run run = run(word);
    assertEquals(1, run.status());
    assertTrue(run.errors().startsWith("perigee: " + message), run.errors());
  }

  @Test
  void exitClosesTheStateOnlyIfAsked() {
    String script =
        """
        t = setmetatable({}, {__gc = function() io.write"gc" end})
        local a <close> = setmetatable({}, {__close = function(_, e) io.write(e, " ") end})
        local b <close> = setmetatable({}, {__close = function() error("b", 0) end})
        io.write"start "
        coroutine.wrap(pcall)(os.exit, 3, close)
        """;
    assertEquals(new Run(3, "start ", ""), run("-e", script));
    assertEquals(new Run(3, "start b gc", ""), run("-eclose = true", "-e", script));
  }

  @Test
  void finalizerMayExitWhileTheStateCloses() {
    String script =
        """
        local function finalized(f) return setmetatable({}, {__gc = f}) end
        a = finalized(function() io.write"a" end)
        b = finalized(function() io.write"b" finalized(print) os.exit(4, true) end)
        """;
    assertEquals(new Run(4, "ba", ""), run("-e", script));
  }

  @Test
  void unclosedFileIsFlushed(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("log");
    run("-e", "io.open('" + file + "', 'w'):write('kept') os.exit()");
    assertEquals("kept", Files.readString(file));
  }

  @Test
  void warningsAreOffUntilSwitchedOn() {
    Run run = run("-ewarn'a'", "-W", "-ewarn('@', 'b') warn'@x' warn'@off' warn'c'");
    assertEquals(new Run(0, "", "Lua warning: @b\n"), run);
  }

  @Test
  void promptContinuesLinesAndSurvivesErrors() {
    Run run = Run.withInput("1, nil\nif true then\nx = 2 end\n)\n_PROMPT = x\n=x\n", List.of("-i"));
    assertEquals(
        "> 1, nil\n1\tnil\n> if true then\n>> x = 2 end\n> )\n> _PROMPT = x\n2=x\n2\n2\n",
        run.output().substring(run.output().indexOf('\n') + 1));
    assertEquals("stdin:1: unexpected symbol near ')'\n", run.errors());
  }

  @Test
  void debuggerReadsUntilCont() {
    Run run =
        Run.withInput(
            "x = 1\nerror(x, 0)\ncont\nrest", List.of("-edebug.debug() print(io.read())"));
    assertEquals(new Run(0, "rest\n", "lua_debug> lua_debug> 1\nlua_debug> "), run);
  }

  @Test
  void heapLimitHolds() {
    Run run = run("--max-heap=16m", "-e", "print(pcall(string.rep, 'x', 1 << 25))");
    assertEquals(new Run(0, "false\tnot enough memory\n", ""), run);
  }

  @Test
  void statisticsGoToStandardError() {
    Run run = run("--jit=off", "--jit-stats", "-e", "collectgarbage()");
    assertEquals("", run.output());
    assertTrue(run.errors().startsWith("functions compiled: 0\n"), run.errors());
    assertTrue(run.errors().contains("major collections: 1 "), run.errors());
  }

  @Test
  void completionFollowsFieldsAndIndexTables() {
    try (ProcessHost host = new ProcessHost();
        LuaContext context = Contexts.bare(LuaOptions.of(JitOptions.Mode.OFF))) {
      StandardLibraries.open(context, host);
      Completions completions = new Completions(context);
      assertEquals(Set.of("tonumber", "tostring"), completions.of("to"));
      assertEquals(Set.of("io.stdout:seek", "io.stdout:setvbuf"), completions.of("io.stdout:se"));
      assertEquals(Set.of(), completions.of("none.x.y"));
    }
  }
}
