package dev.perigee.jit.x86;

/** The condition codes, in the order of their encodings. */
enum Condition {
  OVERFLOW,
  NO_OVERFLOW,
  BELOW,
  ABOVE_EQUAL,
  EQUAL,
  NOT_EQUAL,
  BELOW_EQUAL,
  ABOVE,
  SIGN,
  NO_SIGN,
  PARITY,
  NO_PARITY,
  LESS,
  GREATER_EQUAL,
  LESS_EQUAL,
  GREATER;

  private static final Condition[] ALL = values();

  Condition negated() {
    return ALL[ordinal() ^ 1];
  }
}
