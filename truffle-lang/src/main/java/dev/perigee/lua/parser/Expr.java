package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Constant;
import dev.perigee.lua.bytecode.Opcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression, with its names resolved.
 *
 * <p>Hooks and error messages must see the lines that PUC Lua's one-pass compiler gives. It emits
 * an expression's last instruction only once it knows the use, on the line it has then reached. So
 * the parser stamps each expression at that same moment.
 */
abstract sealed class Expr {
  /** The line that the parser had reached when it took this expression as an operand. */
  int line;

  /** The offset of the token that came next then, for the error about too many registers. */
  int nextToken;

  /** This expression without its parentheses. */
  Expr bare() {
    return this;
  }

  /** Whether it can give any number of values. */
  boolean isMultiple() {
    return false;
  }

  /** A value known while compiling. */
  static final class Literal extends Expr {
    /** A Boolean, Long, Double or String; null for nil. */
    final @Nullable Object value;

    /** The constant variable that was written here, if any. */
    final @Nullable Variable variable;

    Literal(@Nullable Object value) {
      this(value, null);
    }

    Literal(@Nullable Object value, @Nullable Variable variable) {
      this.value = value;
      this.variable = variable;
    }

    boolean isTrue() {
      return value != null && !Boolean.FALSE.equals(value);
    }

    boolean isFieldName() {
      return value instanceof String text && text.length() <= Constant.MAX_SHORT_STRING;
    }
  }

  /** A variable of the function being compiled. */
  static final class Local extends Expr {
    final Variable variable;

    Local(Variable variable) {
      this.variable = variable;
    }
  }

  /** A variable of an enclosing function. */
  static final class Upvalue extends Expr {
    final Variable variable;
    final int index;

    Upvalue(Variable variable, int index) {
      this.variable = variable;
      this.index = index;
    }
  }

  /** {@code ...}. */
  static final class Vararg extends Expr {
    final int ownLine;

    Vararg(int ownLine) {
      this.ownLine = ownLine;
    }

    @Override
    boolean isMultiple() {
      return true;
    }
  }

  /** A function, already compiled. */
  static final class Function extends Expr {
    final int child;
    final int endLine;

    Function(int child, int endLine) {
      this.child = child;
      this.endLine = endLine;
    }
  }

  /** The first value of {@code inner}, evaluated on its line and used on this one's. */
  static final class Group extends Expr {
    final Expr inner;

    Group(Expr inner) {
      this.inner = inner;
    }

    @Override
    Expr bare() {
      return inner.bare();
    }
  }

  /** A table constructor. */
  static final class Table extends Expr {
    /** A list item has no key. */
    record Field(@Nullable Expr key, Expr value) {}

    final List<Field> fields = new ArrayList<>();
    final int openingLine;
    int closingLine;

    Table(int openingLine) {
      this.openingLine = openingLine;
    }
  }

  /** {@code -}, {@code ~}, {@code not} or {@code #}. */
  static final class Unary extends Expr {
    final Opcode op;
    final Expr operand;
    final int ownLine;

    Unary(Opcode op, Expr operand, int ownLine) {
      this.op = op;
      this.operand = operand;
      this.ownLine = ownLine;
    }
  }

  /** A run of {@code and}, or a run of {@code or}. */
  static final class Logical extends Expr {
    /** The truth with which an operand ends the run: true for {@code or}. */
    final boolean decisive;

    final List<Expr> operands = new ArrayList<>();

    Logical(boolean decisive) {
      this.decisive = decisive;
    }
  }

  /** {@code left .. right}. */
  static final class Concat extends Expr {
    final Expr left;
    final Expr right;
    final int ownLine;

    Concat(Expr left, Expr right, int ownLine) {
      this.left = left;
      this.right = right;
      this.ownLine = ownLine;
    }
  }

  /** Stands for a left operand that the compiler has already put in the first free register. */
  static final class Computed extends Expr {}

  /** An expression that evaluates {@code left} first. Chains of them nest without limit. */
  abstract static sealed class Link extends Expr {
    Expr left;

    Link(Expr left) {
      this.left = left;
    }
  }

  /** {@code left[key]}, which fields and globals are too. */
  static final class Index extends Link {
    final Expr key;

    Index(Expr table, Expr key) {
      super(table);
      this.key = key;
    }
  }

  /** {@code left(arguments)} or {@code left:method(arguments)}. */
  static final class Call extends Link {
    final @Nullable String method;
    final List<Expr> arguments;
    final int ownLine;

    Call(Expr callee, @Nullable String method, List<Expr> arguments, int ownLine) {
      super(callee);
      this.method = method;
      this.arguments = arguments;
      this.ownLine = ownLine;
    }

    @Override
    boolean isMultiple() {
      return true;
    }
  }

  /** An arithmetic or bitwise operation. */
  static final class Binary extends Link {
    final Opcode op;
    final Expr right;
    final int ownLine;

    Binary(Opcode op, Expr left, Expr right, int ownLine) {
      super(left);
      this.op = op;
      this.right = right;
      this.ownLine = ownLine;
    }
  }

  /** A comparison. */
  static final class Comparison extends Link {
    final Token operator;
    final Expr right;

    Comparison(Token operator, Expr left, Expr right) {
      super(left);
      this.operator = operator;
      this.right = right;
    }
  }
}
