package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.number.Numerals;

/** How a context is set up. */
public record LuaOptions(HeapOptions heap, JitOptions jit) {
  public static final long DEFAULT_MAX_HEAP = 16L << 30;

  public static LuaOptions of(JitOptions.Mode mode) {
    return new LuaOptions(new HeapOptions(DEFAULT_MAX_HEAP, 0, false), JitOptions.of(mode));
  }

  /** Reads a mode as users write it. */
  public static JitOptions.Mode parseMode(String text) {
    return switch (text) {
      case "on" -> JitOptions.Mode.ON;
      case "off" -> JitOptions.Mode.OFF;
      case "eager" -> JitOptions.Mode.EAGER;
      default -> throw new IllegalArgumentException("on, off or eager expected");
    };
  }

  /** Reads a number of bytes, which k, m or g may follow. */
  public static long parseSize(String text) {
    int unit = text.isEmpty() ? 0 : "kmg".indexOf(text.charAt(text.length() - 1) | ' ') + 1;
    String digits = unit == 0 ? text : text.substring(0, text.length() - 1);
    int shift = 10 * unit;
    if (Numerals.parse(digits) instanceof Long count
        && count > 0
        && count <= Long.MAX_VALUE >> shift) {
      return count << shift;
    }
    throw new IllegalArgumentException("a size such as 64m or 2g expected");
  }
}
