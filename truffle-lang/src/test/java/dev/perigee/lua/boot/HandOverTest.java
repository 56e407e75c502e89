package dev.perigee.lua.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HandOverTest {
  /** A process group of its own, as a terminal gives, even if the build ignores the signals. */
  private static final String AS_A_JOB = "setsid env --default-signal";

  private final List<ProcessHandle> started = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    started.forEach(ProcessHandle::destroyForcibly);
  }

  @Test
  void passesOnStreamsOptionsAndExitCode() throws Exception {
    Process parent = shell("exec \"$java\" '-Dgreeting=good day' $probe streams");
    try (OutputStream input = parent.getOutputStream()) {
      input.write("from the keyboard".getBytes(UTF_8));
    }
    assertEquals("from the keyboard", new String(parent.getInputStream().readAllBytes(), UTF_8));
    assertEquals("good day", new String(parent.getErrorStream().readAllBytes(), UTF_8));
    assertEquals(42, parent.waitFor());
  }

  @ParameterizedTest
  @ValueSource(strings = {"C", "C.UTF-8"})
  void passesOnEveryByteOfTheArguments(String locale) throws Exception {
    Process parent =
        shell(
            "LC_ALL="
                + locale
                + " exec \"$java\" $probe arguments"
                + " \"$(printf 'caf\\303\\251')\" \"$(printf '\\3770')\" '' '\\c%s\n' '$0 *'");
    assertEquals(
        List.of("636166c3a9", "ff30", "", "5c6325730a", "2430202a"),
        parent.inputReader().lines().toList());
  }

  @Test
  void passesOnAnOpenDescriptor(@TempDir Path folder) throws Exception {
    Path script = Files.writeString(folder.resolve("script"), "print(1)");
    Process parent = shell("exec \"$java\" $probe file /dev/fd/9 9<'" + script + "'");
    assertEquals("print(1)", parent.inputReader().readLine());
  }

  @Test
  void deliversEachSignalOnceWhetherSentToTheParentOrTheGroup() throws Exception {
    Job job = startJob();
    long parent = job.parent.pid();
    for (long target : new long[] {parent, -parent, -parent, parent}) {
      signal("INT", target);
      assertEquals("INT", job.output.readLine());
      // A second copy would travel the same way as this marker, and ahead of it.
      signal("HUP", parent);
      assertEquals("HUP", job.output.readLine());
    }
    signal("TERM", parent);
    assertNull(job.output.readLine());
    assertEquals(128 + 15, job.parent.waitFor());
  }

  @Test
  void leavesNoOrphanWhenTheParentIsKilled() throws Exception {
    Job job = startJob();
    signal("KILL", job.parent.pid());
    job.child.onExit().get();
    assertFalse(job.child.isAlive());
  }

  private record Job(Process parent, BufferedReader output, ProcessHandle child) {}

  private Job startJob() throws IOException, InterruptedException {
    assumeTrue(shell(AS_A_JOB + " true").waitFor() == 0, "needs setsid and GNU env");
    Process parent = shell("exec " + AS_A_JOB + " \"$java\" $probe signals");
    BufferedReader output = parent.inputReader();
    ProcessHandle child = ProcessHandle.of(Long.parseLong(output.readLine())).orElseThrow();
    started.add(child);
    awaitSignalHandlers(parent);
    return new Job(parent, output, child);
  }

  /** The parent sets its handlers while the child starts, and is idle from then on. */
  private static void awaitSignalHandlers(Process parent) throws InterruptedException {
    Object before;
    do {
      before = parent.info().totalCpuDuration();
      Thread.sleep(200);
    } while (!before.equals(parent.info().totalCpuDuration()));
  }

  private void signal(String name, long target) throws IOException, InterruptedException {
    assertEquals(0, shell("kill -s " + name + " -- " + target).waitFor());
  }

  private Process shell(String script) throws IOException {
    ProcessBuilder shell = new ProcessBuilder(HandOver.SHELL, "-c", script);
    shell.environment().keySet().retainAll(List.of("PATH"));
    shell.environment().put("java", System.getProperty("java.home") + "/bin/java");
    shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    shell.environment().put("probe", HandOverProbe.class.getName());
    Process process = shell.start();
    started.add(process.toHandle());
    return process;
  }
}
