package dev.perigee.jit.machine;

/** Copies a value between any two locations, and may use the target's scratch registers for it. */
public final class Move extends Instruction {
  public final int to;
  public final int from;
  public final int value;

  public Move(int to, int from, int value) {
    this.to = to;
    this.from = from;
    this.value = value;
  }
}
