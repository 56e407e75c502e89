package dev.perigee.lua.cli;

import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.ProcessHost;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** What a run of the command gave, as byte strings. */
record Run(int status, String output, String errors) {
  /** Runs the command in this process, with nothing on standard input. */
  static Run of(List<String> words) {
    return withInput("", words);
  }

  static Run withInput(String input, List<String> words) {
    Pipe output = new Pipe("");
    Pipe errors = new Pipe("");
    int status;
    try (ProcessHost host = new ProcessHost(new Pipe(input), output, errors);
        Command command = new Command(host, new Interrupts())) {
      status = command.run(words);
    }
    return new Run(status, output.text(), errors.text());
  }

  private static final class Pipe implements Channel {
    private final ByteArrayInputStream unread;
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    Pipe(String input) {
      unread = new ByteArrayInputStream(input.getBytes(StandardCharsets.ISO_8859_1));
    }

    @Override
    public int read(byte[] target, int start, int length) {
      return Math.max(0, unread.read(target, start, length));
    }

    @Override
    public void write(byte[] source, int start, int length) {
      written.write(source, start, length);
    }

    String text() {
      return written.toString(StandardCharsets.ISO_8859_1);
    }
  }
}
