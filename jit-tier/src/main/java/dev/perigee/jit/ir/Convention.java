package dev.perigee.jit.ir;

/**
 * How guest functions pass arguments and results, which travel alike: a count and the first values
 * in registers, the rest at their places in the transfer area. Registers past the count hold junk.
 */
public final class Convention {
  public static final int VALUES_IN_REGISTERS = 4;

  /** Positions of {@link Op#INCOMING}. There is no callee after a call. */
  public static final int CALLEE = 0;

  public static final int COUNT = 1;
  public static final int FIRST_VALUE = 2;

  private Convention() {}
}
