package dev.perigee.jit.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One line of IR text as words, quoted strings and punctuation. A semicolon starts a comment. */
final class Tokens {
  private final String line;
  private final int lineNumber;

  /** A string keeps its opening quote, so that it never reads as punctuation. */
  private final List<String> tokens = new ArrayList<>();

  private int position;

  Tokens(String line, int lineNumber) {
    this.line = line;
    this.lineNumber = lineNumber;
    int at = 0;
    while (at < line.length() && line.charAt(at) != ';') {
      at = Character.isWhitespace(line.charAt(at)) ? at + 1 : scan(at);
    }
  }

  private int scan(int start) {
    if (line.charAt(start) == '"') {
      return scanString(start);
    }
    int end = start + 1;
    if (line.startsWith("->", start) || line.startsWith("<-", start)) {
      end++;
    } else if (Syntax.isWordPart(line.charAt(start))) {
      while (end < line.length() && Syntax.isWordPart(line.charAt(end))) {
        end++;
      }
    }
    tokens.add(line.substring(start, end));
    return end;
  }

  private int scanString(int start) {
    StringBuilder text = new StringBuilder("\"");
    for (int at = start + 1; at < line.length(); at++) {
      char c = line.charAt(at);
      if (c == '"') {
        tokens.add(text.toString());
        return at + 1;
      }
      if (c == '\\' && at + 1 < line.length()) {
        c = line.charAt(++at) == 'n' ? '\n' : line.charAt(at);
      }
      text.append(c);
    }
    throw error("unfinished string");
  }

  void rewind() {
    position = 0;
  }

  boolean atEnd() {
    return position == tokens.size();
  }

  boolean endsWith(String token) {
    return tokens.getLast().equals(token);
  }

  boolean contains(String token) {
    return tokens.contains(token);
  }

  /** Empty at the end of the line. */
  String peek() {
    return atEnd() ? "" : tokens.get(position);
  }

  boolean atWord() {
    return !atEnd() && !peek().equals("->") && Syntax.isWordPart(peek().charAt(0));
  }

  boolean accept(String token) {
    boolean found = peek().equals(token);
    if (found) {
      position++;
    }
    return found;
  }

  void expect(String token) {
    if (!accept(token)) {
      throw error("expected '" + token + "'");
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw error("unexpected '" + peek() + "'");
    }
  }

  /** A word, or the contents of a string. */
  String text() {
    if (peek().startsWith("\"")) {
      return tokens.get(position++).substring(1);
    }
    if (!atWord()) {
      throw error("expected a word");
    }
    return tokens.get(position++);
  }

  long integer() {
    String text = text();
    try {
      return text.startsWith("0x")
          ? Long.parseUnsignedLong(text.substring(2), 16)
          : Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw error("bad integer '" + text + "'");
    }
  }

  double real() {
    String text = text();
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      throw error("bad float '" + text + "'");
    }
  }

  <E extends Enum<E>> E constant(Class<E> kind) {
    String text = text();
    try {
      return Enum.valueOf(kind, text.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw error("unknown " + kind.getSimpleName() + " '" + text + "'");
    }
  }

  IllegalArgumentException error(String message) {
    return new IllegalArgumentException(
        "line " + lineNumber + ": " + message + " in: " + line.strip());
  }
}
