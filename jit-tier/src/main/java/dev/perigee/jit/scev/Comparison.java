package dev.perigee.jit.scev;

import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import org.jspecify.annotations.Nullable;

/** A comparison of two integers, and the answer that it gives on some path. */
public record Comparison(Node node, boolean answer) {
  /** Looks through negations; null for any other kind of condition. */
  public static @Nullable Comparison of(Node condition, boolean answer) {
    if (condition.isNegation()) {
      return of(condition.input(0), !answer);
    }
    Op op = condition.op();
    boolean ofIntegers =
        (op == Op.LESS || op == Op.BELOW || op == Op.EQUAL)
            && condition.input(0).type() == Type.INT
            && condition.input(1).type() == Type.INT;
    return ofIntegers ? new Comparison(condition, answer) : null;
  }

  /** What holds behind a guard. */
  public static @Nullable Comparison of(Node guard) {
    return of(guard.input(0), guard.immediate() == 1);
  }

  /** For an ordering, {@code lesser + gap <= greater}. */
  public Node lesser() {
    return node.input(answer ? 0 : 1);
  }

  public Node greater() {
    return node.input(answer ? 1 : 0);
  }

  public int gap() {
    return answer ? 1 : 0;
  }
}
