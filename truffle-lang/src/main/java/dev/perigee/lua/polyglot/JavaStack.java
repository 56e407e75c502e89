package dev.perigee.lua.polyglot;

/**
 * Finds out whether the thread's stack has room for more round trips through the host. Java cannot
 * say how much is left, and an overflow anywhere but here could strike in a collection.
 */
final class JavaStack {
  /** A round trip takes up to about 12 KB, so the room that is found lasts for this many. */
  private static final int INTERVAL = 4;

  /** At least 128 KB, since each frame keeps eight words across its call. */
  private static final int FRAMES = 1600;

  private JavaStack() {}

  /** For a call from the host while this many are under way. Most need no look. */
  static boolean hasRoomAt(int depth) {
    try {
      if (depth > 0 && depth % INTERVAL == 0) {
        descend(FRAMES, 1, 2, 3, 4, 5, 6, 7, 8);
      }
      return true;
    } catch (StackOverflowError e) {
      return false;
    }
  }

  private static long descend(
      int frames, long a, long b, long c, long d, long e, long f, long g, long h) {
    long below = frames == 0 ? 0 : descend(frames - 1, b, c, d, e, f, g, h, a);
    return ((((below ^ a) * b ^ c) * d ^ e) * f ^ g) * h;
  }
}
