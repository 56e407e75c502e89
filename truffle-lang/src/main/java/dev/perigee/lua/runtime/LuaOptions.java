package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions;

/** How a context is set up. */
public record LuaOptions(HeapOptions heap, JitOptions jit) {
  public static final long DEFAULT_MAX_HEAP = 16L << 30;

  public static LuaOptions of(JitOptions.Mode mode) {
    return new LuaOptions(new HeapOptions(DEFAULT_MAX_HEAP, 0, false), JitOptions.of(mode));
  }
}
