package dev.perigee.lua.runtime;

import dev.perigee.jit.tier.CallStack;
import dev.perigee.lua.bytecode.Prototype;

/** A tool that watches a context without changing what it does. */
public interface Observer {
  /** A chunk has been compiled from source text. */
  void onLoad(Prototype main, byte[] source);

  /** The interpreter is about to run a builtin, whose frame is the top one. */
  void onBuiltin(CallStack stack);

  /** A line of a function's chunk, or nothing if it is not known. Any thread may ask. */
  String sourceLine(Prototype function, int line);
}
