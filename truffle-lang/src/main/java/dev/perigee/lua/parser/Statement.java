package dev.perigee.lua.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. Lines are those of the instructions it becomes; see {@link Expr}. */
sealed interface Statement {
  /** {@code local variables = values}, less a variable that is a compile-time constant. */
  record Declare(List<Variable> variables, List<Expr> values, int line) implements Statement {}

  /** {@code local function}. */
  record DeclareFunction(Variable variable, Expr.Function function) implements Statement {}

  /** {@code targets = values}, or a function statement. */
  record Assign(List<Expr> targets, List<Expr> values, int line) implements Statement {}

  /** A call whose results are dropped. */
  record Invoke(Expr.Call call) implements Statement {}

  /** {@code do body end}. */
  record Do(Block body) implements Statement {}

  /** One {@code if} or {@code elseif} with its block. */
  record Arm(Expr condition, Block body, boolean opensWithBreak) {}

  /** {@code if}. */
  record If(List<Arm> arms, @Nullable Block otherwise) implements Statement {}

  /** {@code while}. */
  record While(Expr condition, Block body, Label exit) implements Statement {}

  /** {@code repeat}; the condition is in the body's scope. */
  record Repeat(Block body, Expr condition, Label exit) implements Statement {}

  /**
   * Either kind of {@code for}.
   *
   * @param state the hidden variables, which {@code values} initialize
   * @param variables the named ones, which belong to the body
   * @param doLine the line on which the loop is prepared
   * @param stepLine the line on which it advances
   */
  record For(
      boolean numeric,
      List<Variable> state,
      List<Expr> values,
      List<Variable> variables,
      Block body,
      Label exit,
      int doLine,
      int stepLine)
      implements Statement {}

  /** {@code return values}. */
  record Return(List<Expr> values, int line) implements Statement {}

  /** {@code goto} or {@code break}. */
  final class Goto implements Statement {
    final int line;

    /** Null until a forward jump's label is seen. */
    @Nullable Label label;

    Goto(int line) {
      this.line = line;
    }
  }

  /** A run of {@code ::name::}, or the exit of a loop. */
  final class Label implements Statement {
    final Block block;

    /** How many registers hold variables here. */
    final int level;

    /** The line reached just after the label. */
    final int line;

    final Target target = new Target();

    /** Whether a jump to here leaves a block that {@link Block#closes}. */
    boolean closes;

    Label(Block block, int level, int line) {
      this.block = block;
      this.level = level;
      this.line = line;
    }
  }
}
