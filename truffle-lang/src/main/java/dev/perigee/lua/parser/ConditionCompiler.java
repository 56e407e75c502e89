package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Opcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles comparisons and the logical operators to jumps. */
final class ConditionCompiler {
  /**
   * Where the value of a condition is wanted. A jump that has the value in a register copies it on
   * the way; one that only knows its truth goes by way of code that loads the boolean.
   */
  private record Result(int register, Target loadFalse, Target loadTrue) {
    Target load(boolean truth) {
      return truth ? loadTrue : loadFalse;
    }
  }

  private final Assembler code;
  private final Registers registers;
  private final ExpressionCompiler values;

  ConditionCompiler(Assembler code, Registers registers, ExpressionCompiler values) {
    this.code = code;
    this.registers = registers;
    this.values = values;
  }

  static boolean needsJumps(Expr expr) {
    return expr instanceof Expr.Logical
        || expr instanceof Expr.Comparison
        || (expr instanceof Expr.Unary unary
            && unary.op == Opcode.NOT
            && needsJumps(unary.operand.bare()));
  }

  /** Goes to {@code target} if the truth of {@code condition} is {@code when}. */
  void branch(Expr condition, boolean when, Target target) {
    branch(condition, when, target, null, condition.line);
  }

  /** As {@link ExpressionCompiler#into}, for an expression that {@link #needsJumps}. */
  void into(Expr condition, int register, int line) {
    Result result = new Result(register, new Target(), new Target());
    Target done = new Target();
    Expr last = condition;
    while (last.bare() instanceof Expr.Logical run) {
      branchOnLeading(run, done, result);
      last = run.operands.getLast();
    }
    boolean fallsIntoFalse = needsJumps(last.bare());
    if (fallsIntoFalse) {
      branch(last, true, done, result, last.line);
    } else {
      values.into(last, register, line);
    }
    if (!fallsIntoFalse && (result.loadFalse.isAwaited() || result.loadTrue.isAwaited())) {
      code.jump(done, line);
    }
    if (fallsIntoFalse || result.loadFalse.isAwaited()) {
      load(result, false, line);
      code.pinnedJump(done, line);
    }
    if (result.loadTrue.isAwaited()) {
      load(result, true, line);
    }
    code.place(done);
  }

  private void load(Result result, boolean truth, int line) {
    code.place(result.load(truth));
    values.into(new Expr.Literal(truth), result.register, line);
  }

  private void branch(Expr expr, boolean when, Target target, @Nullable Result result, int line) {
    int base = registers.free;
    Expr condition = expr.bare();
    Target onTruthAlone = result == null ? target : result.load(when);
    if (condition instanceof Expr.Comparison comparison) {
      compare(comparison, when, onTruthAlone);
    } else if (condition instanceof Expr.Unary unary && unary.op == Opcode.NOT) {
      branch(unary.operand, !when, onTruthAlone, null, line);
    } else if (condition instanceof Expr.Logical run) {
      Target after = new Target();
      if (run.decisive == when) {
        branchOnLeading(run, target, result);
      } else {
        branchOnLeading(run, after, null);
      }
      branch(run.operands.getLast(), when, target, result, line);
      code.place(after);
    } else if (condition instanceof Expr.Literal literal) {
      if (literal.isTrue() == when) {
        code.markLine(line);
        if (result != null) {
          values.into(literal, result.register, line);
        }
        code.jump(target, line);
      } else {
        code.separate();
      }
    } else {
      int tested = registers.read(values.register(expr, line), line);
      if (result == null || result.register == tested) {
        code.branch(Opcode.TEST, tested, 0, when ? 1 : 0, target, line);
      } else {
        code.branch(Opcode.TEST_SET, result.register, tested, when ? 1 : 0, target, line);
      }
    }
    registers.free = base;
  }

  /** Goes to {@code target} if an operand before the last decides {@code run}. */
  private void branchOnLeading(Expr.Logical run, Target target, @Nullable Result result) {
    List<Expr> operands = run.operands;
    for (int i = 0; i < operands.size() - 1; i++) {
      branch(operands.get(i), run.decisive, target, result, operands.get(i).line);
    }
  }

  private void compare(Expr.Comparison comparison, boolean when, Target target) {
    Token operator = comparison.operator;
    Opcode op =
        switch (operator) {
          case LESS, GREATER -> Opcode.LESS;
          case LESS_EQUAL, GREATER_EQUAL -> Opcode.LESS_EQUAL;
          default -> Opcode.EQUAL;
        };
    int left = values.operand(comparison.left);
    if (op != Opcode.EQUAL
        && comparison.left instanceof Expr.Literal literal
        && !Immediates.fitsOrdering(literal)) {
      code.markLine(literal.line);
    }
    int right = values.operand(comparison.right);
    int line = comparison.right.line;
    left = registers.read(left, line);
    right = registers.read(right, line);
    boolean swapped = operator == Token.GREATER || operator == Token.GREATER_EQUAL;
    int outcome = when == (operator != Token.NOT_EQUAL) ? 1 : 0;
    code.branch(op, swapped ? right : left, swapped ? left : right, outcome, target, line);
  }
}
