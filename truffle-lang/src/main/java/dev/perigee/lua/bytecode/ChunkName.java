package dev.perigee.lua.bytecode;

import org.jspecify.annotations.Nullable;

/** How messages refer to a chunk. */
public final class ChunkName {
  private static final int MAX_LENGTH = 59;
  private static final String ELLIPSIS = "...";
  private static final String OPENING = "[string \"";
  private static final String CLOSING = "\"]";

  private ChunkName() {}

  /** The {@code short_src} of the chunk named {@code source}; "?" if the name was stripped. */
  public static String shorten(@Nullable String source) {
    if (source == null) {
      return "?";
    }
    int terminator = source.indexOf('\0');
    int end = terminator < 0 ? source.length() : terminator;
    if (source.startsWith("=")) {
      return source.substring(1, Math.min(end, 1 + MAX_LENGTH));
    }
    if (source.startsWith("@")) {
      return end - 1 <= MAX_LENGTH
          ? source.substring(1, end)
          : ELLIPSIS.concat(source.substring(end - (MAX_LENGTH - ELLIPSIS.length()), end));
    }
    int room = MAX_LENGTH - OPENING.length() - ELLIPSIS.length() - CLOSING.length();
    int newline = source.indexOf('\n', 0, end);
    StringBuilder text = new StringBuilder(OPENING);
    text.append(source, 0, Math.min(newline < 0 ? end : newline, room));
    if (newline >= 0 || end >= room) {
      text.append(ELLIPSIS);
    }
    return text.append(CLOSING).toString();
  }
}
