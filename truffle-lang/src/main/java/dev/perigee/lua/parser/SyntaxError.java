package dev.perigee.lua.parser;

/** A chunk does not compile. The message is the one {@code load} returns, one byte in each char. */
public final class SyntaxError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SyntaxError(String message) {
    super(message, null, false, false);
  }

  /** Whether a message says that the source ended too soon, so that more of it might help. */
  public static boolean isIncomplete(String message) {
    return message.endsWith("<eof>");
  }
}
