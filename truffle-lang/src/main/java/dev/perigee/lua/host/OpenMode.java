package dev.perigee.lua.host;

import org.jspecify.annotations.Nullable;

/** What C's {@code fopen} is told by its mode. */
public record OpenMode(boolean reads, boolean writes, boolean truncates, boolean appends) {
  public static final OpenMode READ = new OpenMode(true, false, false, false);
  public static final OpenMode WRITE = new OpenMode(false, true, true, false);

  /** Null unless the text is r, w or a, then perhaps a plus, then any number of b. */
  public static @Nullable OpenMode parse(String text) {
    char first = text.isEmpty() ? ' ' : text.charAt(0);
    boolean updates = text.startsWith("+", 1);
    int end = updates ? 2 : 1;
    while (text.startsWith("b", end)) {
      end++;
    }
    return "rwa".indexOf(first) < 0 || end != text.length()
        ? null
        : new OpenMode(
            first == 'r' || updates, first != 'r' || updates, first == 'w', first == 'a');
  }

  public boolean creates() {
    return truncates || appends;
  }
}
