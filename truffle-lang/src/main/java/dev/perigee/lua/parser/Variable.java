package dev.perigee.lua.parser;

import org.jspecify.annotations.Nullable;

/** One declaration of a local. */
final class Variable {
  static final int NONE = -1;

  final String name;
  final Block block;
  boolean readOnly;
  boolean toBeClosed;

  /** The value of a compile-time constant, which has no register. */
  Expr.@Nullable Literal constant;

  int register = NONE;

  /** Its number among its function's captured variables. */
  int captured = NONE;

  /** How many jumps its function had before its scope began. */
  int jumpsBefore;

  int startPc;
  int endPc;
  int cellPc = NONE;

  Variable(String name, Block block) {
    this.name = name;
    this.block = block;
  }

  boolean isCaptured() {
    return captured != NONE;
  }
}
