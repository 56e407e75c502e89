package dev.perigee.lua.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class InspectionTest {
  private static final String PROGRAM =
      """
      local function twice(x)
        return x * 2.5 + 1
      end
      local function sum(values)
        local total = 0.0
        for i = 1, #values do
          local pair = { x = values[i], y = i }
          total = total + twice(pair.x)
        end
        return total
      end
      local function keep(x) return { x } end
      local values = {}
      for i = 1, 50 do values[i] = i end
      for i = 1, 50 do sum(values) KEPT = keep(i) end
      twice = function(x) return x end
      """;

  @TempDir private Path folder;

  private static Run eagerly(String source, String option) {
    Run run = Run.withInput(source, List.of("--jit=eager", option, "-"));
    assertEquals(0, run.status(), run.errors());
    return run;
  }

  private static void assertFinds(String regex, String text) {
    assertTrue(
        Pattern.compile(regex).matcher(text).find(),
        () -> regex + " in " + text.substring(0, Math.min(text.length(), 12_000)));
  }

  private String explain(String source) throws IOException {
    Path page = folder.resolve("report.html");
    assertEquals("", eagerly(source, "--explain=" + page).errors());
    return Files.readString(page);
  }

  @Test
  void dumpQuotesTheSourceOfInlinedCode() {
    String dump = eagerly(PROGRAM, "--jit-dump").errors();
    assertFinds("-- stdin:2 < stdin:8.* \\| return x \\* 2.5 \\+ 1\n( +\\w+  .*\n)*.*mulsd", dump);
  }

  @Test
  void perfMapNamesFunctionsHelpersAndStubs() throws IOException, InterruptedException {
    // The map, once started, lasts as long as the process.
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "--jit=eager",
                "--perf-map=lines",
                "-e",
                PROGRAM + "for i = 1, 50 do KEPT = 'a' .. i end")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertEquals(0, process.waitFor());
    Path file = Path.of("/tmp/perf-" + process.pid() + ".map");
    List<String> entries = Files.readAllLines(file).stream().sorted().toList();
    Files.delete(file);
    long end = 0;
    for (String entry : entries) {
      String[] fields = entry.split(" ");
      assertTrue(Long.parseLong(fields[0], 16) >= end, entry);
      end = Long.parseLong(fields[0], 16) + Long.parseLong(fields[1], 16);
    }
    String map = String.join("\n", entries);
    assertFinds(" stub POLL\n", map);
    assertFinds(" helper \\w+", map);
    assertFinds(" jit \\(command line\\):4.* \\| \\(command line\\):2 < \\(command line\\):8", map);
  }

  @ParameterizedTest
  @CsvSource({"eager, compiled code", "off, interpreter"})
  void profileFindsTheLineInsideALoop(String mode, String activity) {
    String source =
        """
        local function churn(x)
          for i = 1, 100000 do
            x = ((((x + 1.5) / 1.1 + 2.5) / 1.2 + 3.5) / 1.3 + 4.5) / 1.4
          end
          return x
        end
        for i = 1, ... do X = churn(X or 0.5) end
        """;
    String rounds = mode.equals("off") ? "50" : "200";
    List<String> words = List.of("--jit=" + mode, "--profile", "-");
    String report = Run.withInput(source.replace("...", rounds), words).errors();
    assertFinds(" [1-9]\\d*  " + activity + "\n", report);
    assertFinds("%  churn \\(stdin:1\\)\n", report);
    assertFinds("line\n.*%  stdin:3  x = \\(", report);
  }

  @Test
  void profileNamesBuiltinsAndTheirCallersAndTheCollector() {
    String source =
        """
        local kept = {}
        for i = 1, 100000 do kept[i] = {} end
        for i = 1, 30 do collectgarbage() end
        for i = 1, 100000 do local s = os.date("!%c", i) end
        os.exit(true)
        """;
    String report = Run.withInput(source, List.of("--profile", "-")).errors();
    assertFinds(" [1-9]\\d*  collector\n", report);
    assertFinds(" [1-9]\\d*  builtins\n", report);
    assertFinds("%  os.date\n", report);
    assertFinds("%  stdin:4  ", report);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          return x.a                | {a = 1} | {b = 1, a = 2} | a table of a new shape
          if x > 0 then return end  | 1       | 0              | a branch taken for the first time
          return x + 1              | 1       | 1.5            | arithmetic on a new type
          return x()                | G       | print          | a call of a function not called
          return math.abs(x)        | 1       | 1.5            | a library function given a new kind
          """)
  void deoptimizationsHaveCauses(String body, String usual, String unusual, String cause) {
    String source =
        "function G() end local function f(x)\n%s\nend\n%sf(%s)"
            .formatted(body, ("f(" + usual + ") ").repeat(8), unusual);
    assertFinds("\n  1 stdin:2: " + cause, eagerly(source, "--jit-stats").errors());
  }

  @Test
  void pageSaysWhatBecameOfEachLine() throws IOException {
    String page = explain(PROGRAM);
    assertFinds("id=\"s0-7\".*allocation removed", page);
    assertFinds("id=\"s0-7\".*(Took a bounds check out of the loop|Proved a check)", page);
    assertFinds("id=\"s0-8\".*Inlined twice \\(stdin:1\\)", page);
    assertFinds("id=\"s0-6\".*Could not vectorize: \\w", page);
    assertFinds("id=\"s0-12\".*Could not remove an allocation: the object is returned", page);
    assertFinds("id=\"s0-16\".*Dropped the code of sum \\(stdin:4\\): a change to", page);
    assertFinds("<summary>escape-analysis<span", page);
    assertFinds("<em> +-- stdin:2 &lt; stdin:8", page);
    assertFinds("Safepoint maps.*\n<tr><td class=\"n\">\\w+</td><td>stdin:", page);
    for (MatchResult link : Pattern.compile("href=\"#(.*?)\"").matcher(page).results().toList()) {
      assertTrue(page.contains("id=\"" + link.group(1) + "\""), link.group());
    }
  }

  @Test
  void objectThatIsBuiltLaterDoesNotPassForRemoved() throws IOException {
    String page =
        explain(
            """
            local function tree(depth)
              if depth == 0 then return {} end
              return { left = tree(depth - 1), right = tree(depth - 1) }
            end
            for i = 1, 9 do KEPT = tree(6) end
            """);
    assertFinds("id=\"s0-3\".*Did not inline tree \\(stdin:1\\): it is recursive", page);
    assertFinds("id=\"s0-3\".*Could not remove an allocation", page);
    assertFalse(page.contains("allocation removed"));
  }

  @Test
  void sourceAndChunkNamesStayText() throws IOException {
    String page =
        explain(
            """
            local text = '</code></pre><img src=x>"&amp;\\0\\27\\255\\u{202E}\\u{E9}'
            local code = 'return function(x) return x .. [[' .. text .. ']] end'
            local f = load(code, '=<script>"\\n  1ffffffffff  x')()
            for i = 1, 20 do f(i) end
            """);
    Set<String> tags = new TreeSet<>();
    Pattern.compile("<(\\w+)").matcher(page).results().forEach(tag -> tags.add(tag.group(1)));
    assertFalse(tags.contains("img") || tags.contains("script"), tags.toString());
    assertTrue(page.contains("<b>&lt;script&gt;&quot;"));
    String shown = Character.toString(0x2400) + Character.toString(0x241B);
    String replaced = Character.toString(0xFFFD).repeat(2);
    assertTrue(page.contains("&lt;img src=x&gt;&quot;&amp;amp;" + shown + replaced + "é]]"));
  }

  @Test
  void pageLeavesOutLongQuietStretchesAndLongLines() throws IOException {
    String filler = "-- nothing happens on this line\n".repeat(200_000);
    String page = explain(filler + "--" + "x".repeat(1 << 20) + "\n" + PROGRAM);
    assertFinds("\\d{6} lines left out", page);
    assertFinds("id=\"s0-200009\".*Inlined twice", page);
    assertFalse(page.contains("x".repeat(1000)));
    assertTrue(page.length() < filler.length() / 2);
  }

  @Test
  void pageIsWrittenAfterAnErrorAndWithNoCompiler() throws IOException {
    Path page = folder.resolve("report.html");
    assertEquals(1, Run.of(List.of("--jit=off", "--explain=" + page, "-eerror()")).status());
    assertFinds("Nothing was compiled", Files.readString(page));
  }

  @Test
  void pathThatCannotBeWrittenStopsTheRunAtOnce() {
    Path page = folder.resolve("missing/report.html");
    assertEquals(
        new Run(1, "", "perigee: cannot write " + page + ": No such file or directory\n"),
        Run.of(List.of("--explain=" + page, "-eprint(1)")));
  }
}
