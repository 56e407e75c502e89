package dev.perigee.jit.ir;

/** What a node produces. */
public enum Type {
  VOID,
  /**
   * 64 raw bits. Conditions are 0 or 1, and Java's narrower integers are kept extended. It may
   * stand where a value is expected if it is no reference, as the constant nil does.
   */
  INT,
  FLOAT,
  /** An encoded word, which the collector updates if it is a reference. */
  VALUE,
  /** An address derived from a reference; it moves with its base. */
  POINTER,
  /** Raw lanes, as many as {@link Graph#vectorUnit} says. It is dead at every call and poll. */
  VECTOR
}
