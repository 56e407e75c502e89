package dev.perigee.jit.ir;

/**
 * What an {@link Op#VECTOR} node does. Lanes have 64 bits and no type. An operation that is named
 * after a scalar one does the same in each lane, but a comparison gives all ones for true.
 */
public enum VectorOp {
  /** Of an integer or a float. */
  BROADCAST(1),
  /** Each lane holds its number times the immediate. */
  SERIES(0),
  /** Gives an integer. */
  FIRST_LANE(1),
  /** Each hexadecimal digit of the immediate, from the lowest, names the source of a lane. */
  PERMUTE(1),
  /** The even lanes of the first input, and the odd lanes of the second. */
  ALTERNATE(2),
  ADD(2),
  SUBTRACT(2),
  MULTIPLY(2),
  /** The unsigned product of the low 32 bits. */
  MULTIPLY_HALVES(2),
  AND(2),
  OR(2),
  XOR(2),
  /** Shifts go by the immediate. */
  SHIFT_LEFT(1),
  SHIFT_RIGHT(1),
  SHIFT_RIGHT_UNSIGNED(1),
  EQUAL(2),
  LESS(2),
  MINIMUM(2),
  MAXIMUM(2),
  /** The first input where it is less, and else the second: so too for NaN and for two zeros. */
  FLOAT_MINIMUM(2),
  FLOAT_MAXIMUM(2),
  FLOAT_EQUAL(2),
  FLOAT_LESS(2),
  FLOAT_LESS_EQUAL(2),
  FLOAT_ADD(2),
  FLOAT_SUBTRACT(2),
  FLOAT_MULTIPLY(2),
  FLOAT_DIVIDE(2),
  FLOAT_SQRT(1),
  FLOAT_FLOOR(1),
  FLOAT_CEIL(1),
  INT_TO_FLOAT(1);

  private final int inputCount;

  VectorOp(int inputCount) {
    this.inputCount = inputCount;
  }

  public int inputCount() {
    return inputCount;
  }

  public Type type() {
    return this == FIRST_LANE ? Type.INT : Type.VECTOR;
  }

  /** The lane that a {@link #PERMUTE} with this immediate puts into {@code lane}. */
  public static int sourceOf(int lane, long pattern) {
    return (int) (pattern >>> 4 * lane) & 15;
  }
}
