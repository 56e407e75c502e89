package dev.perigee.lua.boot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;

/**
 * Makes each signal to this process reach a child exactly once, and ends the child if this process
 * is killed.
 *
 * <p>A terminal signals the whole process group, child included, while {@code kill} signals this
 * process alone, and Java cannot tell the two apart. So a small shell sits in the group as a
 * witness. It is told of each signal through a pipe, and forwards only those that it did not get
 * itself. If the pipe closes, this process has died, and the witness kills the child.
 */
final class SignalRelay implements AutoCloseable {
  private static final String[] FORWARDED = {"INT", "TERM", "HUP"};

  /** A trap makes {@code read} fail just as the end of input does; "woken" tells which it was. */
  private static final String WITNESS =
      "child=$1; shift; seen=; trap '' QUIT\n"
          + "for name do trap \"woken=yes seen=\\${seen}$name,\" \"$name\"; done\n"
          + "while woken=; read -r name || { name=; [ \"$woken\" ]; }; do\n"
          + "  [ \"$name\" ] || continue\n"
          + "  case $seen in\n"
          + "    *$name,*) seen=${seen%%$name,*}${seen#*$name,};;\n"
          + "    *) kill -s \"$name\" \"$child\";;\n"
          + "  esac\n"
          + "done\n"
          + "kill -s KILL \"$child\"";

  private final Process witness;

  private SignalRelay(Process witness) {
    this.witness = witness;
  }

  static SignalRelay to(Process child) throws IOException {
    ProcessBuilder shell = new ProcessBuilder(HandOver.SHELL, "-c", WITNESS, "sh", idOf(child));
    for (String name : FORWARDED) {
      shell.command().add(name);
    }
    return new SignalRelay(shell.start());
  }

  /** From now on the signals no longer end this process: the child decides what they mean. */
  void forwardSignals() {
    for (String name : FORWARDED) {
      Signals.handle(name, () -> report(name));
    }
  }

  /** Dismisses the witness before the pipe closes, when the child's id may be another's. */
  @Override
  public void close() {
    witness.destroyForcibly();
  }

  private synchronized void report(String name) {
    try {
      OutputStream pipe = witness.getOutputStream();
      pipe.write((name + "\n").getBytes(US_ASCII));
      pipe.flush();
    } catch (IOException expected) {
      // The witness was dismissed: the child has ended, and this process is about to.
    }
  }

  private static String idOf(Process process) throws IOException {
    try {
      try {
        return Process.class.getMethod("pid").invoke(process).toString();
      } catch (NoSuchMethodException onJava8) {
        Field id = process.getClass().getDeclaredField("pid");
        id.setAccessible(true);
        return id.get(process).toString();
      }
    } catch (ReflectiveOperationException e) {
      throw new IOException("this Java does not tell a process's id", e);
    }
  }
}
