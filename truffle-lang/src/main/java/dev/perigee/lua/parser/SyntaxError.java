package dev.perigee.lua.parser;

import dev.perigee.lua.number.Numerals;

/** A chunk does not compile. The message is the one {@code load} returns, one byte in each char. */
public final class SyntaxError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SyntaxError(String message) {
    super(message, null, false, false);
  }

  /** The line that a message names after the chunk's short name, or 0 if it names none. */
  public static int lineOf(String message, String shortName) {
    int start = shortName.length() + 1;
    int end = message.indexOf(':', start);
    return message.startsWith(shortName)
            && end > start
            && Numerals.parse(message.substring(start, end)) instanceof Long line
        ? line.intValue()
        : 0;
  }

  /** Whether a message says that the source ended too soon, so that more of it might help. */
  public static boolean isIncomplete(String message) {
    return message.endsWith("<eof>");
  }
}
