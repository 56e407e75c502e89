package dev.perigee.jit.machine;

import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one traversal of machine trees. It works bottom-up, through a target's extension nodes too,
 * and offers each node to the hook of its sort once the node's operands are rewritten.
 */
public abstract class Rewriter {
  private final MachineFunction function;
  private List<Tree> output = new ArrayList<>();
  private @Nullable SourcePoint point;

  protected Rewriter(MachineFunction function) {
    this.function = function;
  }

  public final void run() {
    for (MachineBlock block : function.blocks()) {
      output = new ArrayList<>(block.statements.size());
      for (Tree statement : block.statements) {
        point = statement.point();
        Tree rewritten = rewrite(statement);
        output.add(rewritten.setPoint(point));
      }
      block.statements = output;
    }
  }

  protected Tree statement(Tree tree) {
    return tree;
  }

  protected Tree integer(Tree tree) {
    return tree;
  }

  protected Tree floating(Tree tree) {
    return tree;
  }

  protected Tree condition(Tree tree) {
    return tree;
  }

  /** A leaf that gives the same as an integer tree, for a rule that needs it more than once. */
  protected final Tree share(Tree tree) {
    if (tree.operandCount() == 0) {
      return tree;
    }
    int value = function.values().create(Type.INT);
    output.add(Tree.statement(Operator.ASSIGN, tree).setImmediate(value).setPoint(point));
    return Tree.value(value, Sort.INTEGER);
  }

  /** The statements of this block that are done; a hook may change their end. */
  protected final List<Tree> preceding() {
    return output;
  }

  private Tree rewrite(Tree tree) {
    Tree[] operands = tree.operands;
    for (int i = 0; i < operands.length; i++) {
      if (operands[i].operands.length > 0) {
        SourcePoint from = operands[i].point();
        operands[i] = rewrite(operands[i]).setPoint(from);
      }
    }
    return switch (tree.sort) {
      case STATEMENT -> statement(tree);
      case INTEGER -> integer(tree);
      case FLOAT -> floating(tree);
      case CONDITION -> condition(tree);
    };
  }
}
