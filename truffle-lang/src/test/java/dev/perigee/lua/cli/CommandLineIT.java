package dev.perigee.lua.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real process shows. In the shell commands here, {@code lua} runs lang.jar. */
@Timeout(120)
class CommandLineIT {
  @TempDir Path folder;

  private Process start(String commands) throws IOException {
    String lua = "lua() { exec \"$JAVA\" -jar \"$JAR\" \"$@\"; }\n";
    Files.writeString(folder.resolve("commands"), lua + commands);
    ProcessBuilder shell = new ProcessBuilder("/bin/sh", "commands").directory(folder.toFile());
    Map<String, String> environment = shell.environment();
    environment.keySet().retainAll(Set.of("PATH"));
    environment.put("JAVA", System.getProperty("java.home") + "/bin/java");
    environment.put("JAR", System.getProperty("perigee.jar"));
    return shell.start();
  }

  private static Run finish(Process process) throws IOException, InterruptedException {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Run(process.waitFor(), output, errors);
  }

  private Run shell(String commands) throws IOException, InterruptedException {
    return finish(start(commands));
  }

  @Test
  void exitCodeAndBufferedOutputArrive() throws Exception {
    assertEquals(new Run(42, "a", ""), shell("lua -e 'io.write(\"a\") os.exit(42)'"));
  }

  @Test
  void namesAndArgumentsAreBytesInTheCLocale() throws Exception {
    Run run =
        shell(
            """
            printf '\\357\\273\\277#!lua\\r\\nprint(arg[0], #..., os.getenv("V"))\\r\\n' > é.src
            export LC_ALL=C V=ü
            lua é.src "$(printf '\\377')"
            """);
    assertEquals(new Run(0, "é.src\t1\tü\n", ""), run);
  }

  @Test
  void environmentConfiguresUnlessIgnored() throws Exception {
    Run run =
        shell(
            """
            export LUA_INIT=wrong LUA_INIT_5_4=@init LUA_PATH='first;;last'
            echo 'x = 1' > init
            echo 'print(x, package.path:match("^first;/.*;last$") ~= nil)' > script
            (lua < script)
            lua -E script
            """);
    assertEquals(new Run(0, "1\ttrue\nnil\tfalse\n", ""), run);
  }

  @Test
  void localTimeFollowsTheZone() throws Exception {
    Run run =
        shell(
            """
            export TZ=CET-1CEST,M3.5.0,M10.5.0/3
            lua -e 'local function at(month, day, isdst)
              local time = os.time{year=2021, month=month, day=day, hour=2, min=30, isdst=isdst}
              print(os.date("%R %Z %z", time))
            end
            at(1, 1) at(7, 1) at(7, 1, false) at(3, 28) at(10, 31, false)'
            """);
    String expected =
        """
        02:30 CET +0100
        02:30 CEST +0200
        03:30 CEST +0200
        03:30 CEST +0200
        02:30 CET +0100
        """;
    assertEquals(new Run(0, expected, ""), run);
  }

  @Test
  void closedPipeEndsTheProgramQuietly() throws Exception {
    Process process = start("lua -e 'while true do pcall(print, 1) end'");
    assertEquals('1', process.getInputStream().read());
    process.getInputStream().close();
    assertEquals(0, process.getErrorStream().readAllBytes().length);
    assertEquals(141, process.waitFor());
  }

  @Test
  void droppedFilesGiveBackTheirDescriptors() throws Exception {
    Run run = shell("ulimit -n 64; lua -e 'for i = 1, 500 do assert(io.open(\"commands\")) end'");
    assertEquals(new Run(0, "", ""), run);
  }

  @ParameterizedTest
  @ValueSource(strings = {"while true do end", "io.read()"})
  void controlCRaisesAnError(String waiting) throws Exception {
    Run run = shell("trap '' INT; lua -e 'io.popen(\"kill -INT $PPID\") " + waiting + "'");
    assertEquals(1, run.status());
    assertTrue(
        run.errors().matches("(?s)perigee: .*interrupted!\nstack traceback:.*"), run.errors());
  }
}
