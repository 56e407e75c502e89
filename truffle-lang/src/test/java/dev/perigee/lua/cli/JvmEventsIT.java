package dev.perigee.lua.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.perigee.jit.x86.X86Backend;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiled code survives what the JVM does around it. Each child has a JVM option, so it does not
 * hand over, and the process that is started is the one that runs Lua.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JvmEventsIT {
  /** Keeps integers, floats, young objects and guest frames live, and checks every round. */
  private static final String PROGRAM =
      """
      local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
      local function round()
        local hash, sum, list = 0, 0.0, nil
        for i = 1, 20000 do
          hash, sum = hash * 31 + i, sum + i * 0.5
          if i % 100 == 0 then list = {fib(10), list} end
        end
        while list do hash, list = hash + list[1], list[2] end
        return hash, sum
      end
      local function check()
        local hash, sum = round()
        if hash ~= 8361950581408748552 or sum ~= 100005000 then os.exit(3) end
      end
      print(pcall(function()
        for i = 1, math.maxinteger do
          check()
          if i == 200 then print("hot") io.stdout:flush() end
        end
      end))
      check()
      print("done")
      """;

  private static final int ROUNDS = 5;
  private static final int ATTEMPTS = 10;
  private static final String NATIVE_FRAME = "dev.perigee.jit.code.NativeCalls";

  @TempDir Path folder;
  private Process child;
  private BufferedReader output;

  @BeforeEach
  void needsABackEnd() {
    assumeTrue(X86Backend.forHost() != null, "needs x86-64 Linux");
  }

  @AfterEach
  void endChild() {
    if (child != null) {
      child.destroyForcibly();
    }
  }

  @Test
  void collectionsDumpsARecordingAndSigintLeaveResultsRight() throws Exception {
    startHot(
        "-XX:+UseG1GC",
        "-Xlog:jfr+startup=off",
        "-XX:StartFlightRecording:filename=run.jfr,settings=none,+jdk.GarbageCollection#enabled=true"
            + ",+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=1ms"
            + ",+jdk.NativeMethodSample#enabled=true,+jdk.NativeMethodSample#period=1ms");
    collectAndDumpThreads();
    run("/bin/sh", "-c", "kill -INT " + child.pid());

    String rest = output.readAllAsString();
    assertTrue(rest.matches("false\t.*interrupted!\ndone\n"), rest);
    assertEquals(0, child.waitFor());
    List<RecordedEvent> events = RecordingFile.readAllEvents(folder.resolve("run.jfr"));
    assertTrue(ofType(events, "jdk.GarbageCollection").size() >= ROUNDS);
    assertTrue(
        ofType(events, "jdk.NativeMethodSample").stream()
            .filter(sample -> sample.getStackTrace() != null)
            .flatMap(sample -> sample.getStackTrace().getFrames().stream())
            .anyMatch(frame -> frame.getMethod().getType().getName().equals(NATIVE_FRAME)),
        "a sample met compiled code");
  }

  @Test
  void sigtermEndsTheJvmInOrder() throws Exception {
    startHot("-XX:+UseSerialGC");
    collectAndDumpThreads();
    run("/bin/sh", "-c", "kill -TERM " + child.pid());

    assertEquals("", output.readAllAsString());
    assertEquals(128 + 15, child.waitFor());
  }

  private void startHot(String... jvmOptions) throws IOException {
    List<String> command = new ArrayList<>(List.of(tool("java")));
    command.addAll(List.of(jvmOptions));
    command.addAll(List.of("-jar", System.getProperty("perigee.jar"), "-E", "--jit=eager"));
    command.addAll(List.of("-e", PROGRAM));
    child = start(command);
    output = child.inputReader();
    assertEquals("hot", output.readLine());
  }

  private void collectAndDumpThreads() throws IOException, InterruptedException {
    Files.writeString(folder.resolve("commands"), "GC.run\nThread.print\n".repeat(ROUNDS));
    String dumps = "";
    // A dump may find the thread in Java instead, collecting Lua's heap.
    for (int i = 0; i < ATTEMPTS && !dumps.contains(NATIVE_FRAME); i++) {
      dumps = run(tool("jcmd"), Long.toString(child.pid()), "-f", "commands");
    }
    assertTrue(dumps.contains(NATIVE_FRAME), dumps);
  }

  private String run(String... command) throws IOException, InterruptedException {
    Process process = start(List.of(command));
    String text = process.inputReader().readAllAsString();
    assertEquals(0, process.waitFor(), text);
    return text;
  }

  private Process start(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    return builder.redirectErrorStream(true).start();
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  private static List<RecordedEvent> ofType(List<RecordedEvent> events, String type) {
    return events.stream().filter(event -> event.getEventType().getName().equals(type)).toList();
  }
}
