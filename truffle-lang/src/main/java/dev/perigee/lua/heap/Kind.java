package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Header;

/** The kinds in object headers. Those up to {@link #LONG_STRING} are compared by content. */
public final class Kind {
  public static final int WIDE_INTEGER = Header.WIDE_INTEGER;
  public static final int SHORT_STRING = 2;
  public static final int LONG_STRING = 3;
  public static final int TABLE = 4;
  public static final int USERDATA = 5;
  public static final int FUNCTION = 6;
  public static final int THREAD = 7;

  /** Arrays, cells, shapes and prototypes, which Lua never sees. */
  public static final int INTERNAL = 8;

  private Kind() {}
}
