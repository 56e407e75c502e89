package dev.perigee.lua.inspect;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loaded piece of source. Two are the same only if they are one object. */
final class Chunk {
  /** Minified code may be one line of megabytes. */
  static final int MAX_LINE_LENGTH = 300;

  /** Orders chunks as they were loaded. */
  final int index;

  final String name;
  private final String text;
  private @Nullable List<String> lines;

  /** The text is empty if it is not known. */
  Chunk(int index, String name, String text) {
    this.index = index;
    this.name = name;
    this.text = text;
  }

  int lineCount() {
    return lines().size();
  }

  /** Empty if there is no such line. */
  String line(int number) {
    return number >= 1 && number <= lineCount() ? lines().get(number - 1) : "";
  }

  private synchronized List<String> lines() {
    if (lines == null) {
      lines = new ArrayList<>();
      // Lua takes each of these four for one line break.
      for (String line : text.isEmpty() ? new String[0] : text.split("\r\n|\n\r|\n|\r")) {
        boolean fits = line.length() <= MAX_LINE_LENGTH;
        lines.add(fits ? line : line.substring(0, MAX_LINE_LENGTH) + "...");
      }
    }
    return lines;
  }
}
