package dev.perigee.lua.nodes;

import dev.perigee.lua.runtime.LuaFunction;

/** The instruction that a {@link Reader} works for. Its resume entry takes a handler's result. */
public interface Destination {
  LuaFunction function();

  int pc();

  /** Ends the instruction with the value that was read. */
  int deliver(long vm, long frame, long value);
}
