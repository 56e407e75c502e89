package dev.perigee.lua.nodes;

/** Fills the transfer area for a call, once the guards on the callee have passed. */
public interface Arguments {
  /** For a caller that has filled it already. */
  Arguments READY = new RegisterList(0, 0, true);

  void pass(long vm, long frame);
}
