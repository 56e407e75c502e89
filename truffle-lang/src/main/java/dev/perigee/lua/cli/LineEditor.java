package dev.perigee.lua.cli;

import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.runtime.LuaContext;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The prompt on a terminal: editing, history and completion. Only this class touches JLine. */
final class LineEditor implements Prompt.Input {
  private final Terminal terminal;
  private final LineReader reader;
  private final Completions completions;

  private LineEditor(Terminal terminal, LuaContext context) {
    this.terminal = terminal;
    completions = new Completions(context);
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new Names())
            .completer(this::complete)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
            .option(LineReader.Option.INSERT_TAB, true)
            .variable(LineReader.BLINK_MATCHING_PAREN, 0)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "")
            .build();
  }

  /** Null if the terminal cannot be controlled. */
  static Prompt.@Nullable Input open(LuaContext context) {
    try {
      Terminal terminal =
          TerminalBuilder.builder()
              .system(true)
              .provider(TerminalBuilder.PROP_PROVIDER_FFM)
              .dumb(false)
              .nativeSignals(false)
              .graphemeCluster(false)
              .encoding(StandardCharsets.UTF_8)
              .stdinEncoding(StandardCharsets.UTF_8)
              .stdoutEncoding(StandardCharsets.UTF_8)
              .build();
      return new LineEditor(terminal, context);
    } catch (IOException | IllegalStateException e) {
      return null;
    }
  }

  @Override
  public @Nullable String readLine(String prompt) throws InterruptedException {
    try {
      // JLine expands what follows a percent sign.
      return Utf8.encode(reader.readLine(Utf8.decode(prompt).replace("%", "%%")));
    } catch (UserInterruptException e) {
      throw new InterruptedException();
    } catch (EndOfFileException e) {
      return null;
    }
  }

  private void complete(LineReader source, ParsedLine line, List<Candidate> candidates) {
    for (String name : completions.of(line.word().substring(0, line.wordCursor()))) {
      candidates.add(new Candidate(name, name, null, null, null, null, false));
    }
  }

  @Override
  public void close() {
    try {
      terminal.close();
    } catch (IOException expected) {
      // Each read has already put the terminal back as it was.
    }
  }

  /** Makes a word of each chain of names, and knows no quotes or escapes. */
  private static final class Names extends DefaultParser {
    Names() {
      setQuoteChars(new char[0]);
      setEscapeChars(new char[0]);
    }

    @Override
    public boolean isDelimiterChar(CharSequence buffer, int position) {
      char c = buffer.charAt(position);
      return !Character.isLetterOrDigit(c) && "_.:".indexOf(c) < 0;
    }
  }
}
