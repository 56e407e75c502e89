package dev.perigee.jit.machine;

/** What a machine tree gives. */
public enum Sort {
  STATEMENT,
  INTEGER,
  /** A float or a vector. */
  FLOAT,
  CONDITION
}
