package dev.perigee.lua.parser;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scope and its statements. */
final class Block {
  /** How many blocks of the same function enclose it. */
  final int depth;

  /** How many registers hold variables on entry. */
  final int level;

  final List<Statement> statements = new ArrayList<>();

  /** A label that no statement follows. It lies outside the scope of the block's variables. */
  Statement.@Nullable Label finalLabel;

  int lastLine;

  /**
   * Whether one of its variables is captured or to be closed. PUC Lua spends an instruction on
   * leaving such a block, and line hooks see it.
   */
  boolean closes;

  Block(int depth, int level) {
    this.depth = depth;
    this.level = level;
  }
}
