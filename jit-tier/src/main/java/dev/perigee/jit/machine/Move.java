package dev.perigee.jit.machine;

/** Copies a word between any two locations, and may use the target's scratch registers for it. */
public final class Move extends Instruction {
  public final int to;
  public final int from;

  public Move(int to, int from) {
    this.to = to;
    this.from = from;
  }
}
