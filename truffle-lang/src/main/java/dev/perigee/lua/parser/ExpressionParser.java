package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Parses expressions by precedence climbing, resolving names and folding constants. */
final class ExpressionParser {
  private static final int UNARY_PRECEDENCE = 11;

  private final Tokens tokens;
  private final FunctionScope scope;
  private final Parser parser;

  ExpressionParser(Tokens tokens, FunctionScope scope, Parser parser) {
    this.tokens = tokens;
    this.scope = scope;
    this.parser = parser;
  }

  /** Stamps {@code expr} with the present position; see {@link Expr}. */
  Expr take(Expr expr) {
    expr.line = tokens.lastLine;
    expr.nextToken = tokens.offset;
    return expr;
  }

  /** An expression, which the caller has yet to {@link #take}. */
  Expr expression() {
    return above(0);
  }

  /** One or more expressions, all taken. */
  List<Expr> list() {
    List<Expr> list = new ArrayList<>(4);
    boolean more;
    do {
      Expr expr = expression();
      more = tokens.accept(Token.COMMA);
      list.add(take(expr));
    } while (more);
    return list;
  }

  /** A name or a parenthesized expression, with any indexing and calls after it. */
  Expr suffixed() {
    Expr expr = tokens.current == Token.NAME ? variable() : parenthesized();
    while (true) {
      switch (tokens.current) {
        case DOT -> expr = field(expr);
        case OPEN_BRACKET -> expr = index(take(expr), bracketedKey());
        case OPEN_PAREN, OPEN_BRACE, STRING -> expr = call(take(expr), null);
        case COLON -> {
          tokens.advance();
          String method = tokens.name();
          expr = call(take(expr), method);
        }
        default -> {
          return expr;
        }
      }
    }
  }

  Expr variable() {
    String name = tokens.name();
    Expr variable = scope.resolve(name);
    if (variable != null) {
      return variable;
    }
    Expr environment = Objects.requireNonNull(scope.resolve(FunctionScope.ENVIRONMENT));
    return index(take(environment), take(new Expr.Literal(name)));
  }

  /** Skips a '.' or ':' and indexes {@code table} with the name after it. */
  Expr field(Expr table) {
    take(table);
    tokens.advance();
    return index(table, take(new Expr.Literal(tokens.name())));
  }

  private Expr index(Expr table, Expr key) {
    // An upvalue is read after the key.
    return new Expr.Index(table instanceof Expr.Upvalue ? take(table) : table, key);
  }

  private Expr bracketedKey() {
    tokens.advance();
    Expr key = take(expression());
    tokens.expect(Token.CLOSE_BRACKET);
    return key instanceof Expr.Literal ? take(key) : key;
  }

  private Expr parenthesized() {
    int line = tokens.line();
    if (!tokens.accept(Token.OPEN_PAREN)) {
      throw tokens.error("unexpected symbol");
    }
    Expr inner = expression();
    tokens.expectClosing(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    return group(take(inner));
  }

  private static Expr group(Expr inner) {
    return inner instanceof Expr.Literal literal
        ? new Expr.Literal(literal.value)
        : new Expr.Group(inner);
  }

  private Expr call(Expr callee, @Nullable String method) {
    int line = tokens.line();
    List<Expr> arguments;
    if (tokens.accept(Token.OPEN_PAREN)) {
      arguments = tokens.current == Token.CLOSE_PAREN ? List.of() : list();
      tokens.expectClosing(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    } else if (tokens.current == Token.OPEN_BRACE) {
      arguments = List.of(table());
    } else if (tokens.current == Token.STRING) {
      arguments = List.of(literal(tokens.value));
    } else {
      throw tokens.error("function arguments expected");
    }
    if (!arguments.isEmpty()) {
      take(arguments.getLast());
    }
    return new Expr.Call(callee, method, arguments, line);
  }

  private Expr table() {
    int line = tokens.line();
    Expr.Table table = new Expr.Table(tokens.lastLine);
    tokens.advance();
    Expr lastItem = null;
    boolean more = true;
    while (more && tokens.current != Token.CLOSE_BRACE) {
      Expr key = fieldKey();
      Expr value = take(expression());
      table.fields.add(new Expr.Table.Field(key, value));
      more = tokens.accept(Token.COMMA) || tokens.accept(Token.SEMICOLON);
      lastItem = key == null ? take(value) : null;
    }
    tokens.expectClosing(Token.CLOSE_BRACE, Token.OPEN_BRACE, line);
    if (lastItem != null) {
      take(lastItem);
    }
    table.closingLine = tokens.lastLine;
    return table;
  }

  /** The key of a constructor's field, through its '='; null for a list item. */
  private @Nullable Expr fieldKey() {
    Expr key;
    if (tokens.current == Token.OPEN_BRACKET) {
      key = bracketedKey();
    } else if (tokens.current == Token.NAME && tokens.peek() == Token.ASSIGN) {
      key = new Expr.Literal(tokens.name());
    } else {
      return null;
    }
    tokens.expect(Token.ASSIGN);
    return key instanceof Expr.Literal ? take(key) : key;
  }

  private Expr literal(@Nullable Object value) {
    tokens.advance();
    return new Expr.Literal(value);
  }

  /** An expression whose outermost operators all bind tighter than {@code precedence}. */
  private Expr above(int precedence) {
    tokens.nest();
    Expr left = operand();
    for (Token op = tokens.current; precedenceOf(op) > precedence; op = tokens.current) {
      int line = tokens.line();
      tokens.advance();
      take(left);
      boolean rightAssociative = op == Token.CONCAT || op == Token.CARET;
      Expr right = take(above(precedenceOf(op) - (rightAssociative ? 1 : 0)));
      left = combine(op, left, right, line);
    }
    tokens.unnest(1);
    return left;
  }

  private Expr operand() {
    return switch (tokens.current) {
      case NUMBER, STRING -> literal(tokens.value);
      case NIL -> literal(null);
      case TRUE -> literal(Boolean.TRUE);
      case FALSE -> literal(Boolean.FALSE);
      case MINUS -> unary(Opcode.NEGATE);
      case TILDE -> unary(Opcode.BIT_NOT);
      case NOT -> unary(Opcode.NOT);
      case HASH -> unary(Opcode.LENGTH);
      case OPEN_BRACE -> table();
      case ELLIPSIS -> vararg();
      case FUNCTION -> {
        tokens.advance();
        yield parser.function(false, tokens.line());
      }
      default -> suffixed();
    };
  }

  private Expr vararg() {
    if (!scope.vararg) {
      throw tokens.error("cannot use '...' outside a vararg function");
    }
    Expr vararg = new Expr.Vararg(tokens.lastLine);
    tokens.advance();
    return vararg;
  }

  private Expr unary(Opcode op) {
    int line = tokens.line();
    tokens.advance();
    Expr operand = take(above(UNARY_PRECEDENCE));
    Object folded = ConstantFolder.fold(op, operand);
    return folded != null
        ? new Expr.Literal(folded)
        : new Expr.Unary(op, operand, op == Opcode.NOT ? operand.line : line);
  }

  private static Expr combine(Token op, Expr left, Expr right, int line) {
    return switch (op) {
      case AND, OR -> logical(op == Token.OR, left, right);
      case CONCAT -> new Expr.Concat(left, right, line);
      case PLUS -> arithmetic(Opcode.ADD, left, right, line);
      case MINUS -> arithmetic(Opcode.SUBTRACT, left, right, line);
      case STAR -> arithmetic(Opcode.MULTIPLY, left, right, line);
      case SLASH -> arithmetic(Opcode.DIVIDE, left, right, line);
      case DOUBLE_SLASH -> arithmetic(Opcode.FLOOR_DIVIDE, left, right, line);
      case PERCENT -> arithmetic(Opcode.MODULO, left, right, line);
      case CARET -> arithmetic(Opcode.POWER, left, right, line);
      case AMPERSAND -> arithmetic(Opcode.BIT_AND, left, right, line);
      case BAR -> arithmetic(Opcode.BIT_OR, left, right, line);
      case TILDE -> arithmetic(Opcode.BIT_XOR, left, right, line);
      case SHIFT_LEFT -> arithmetic(Opcode.SHIFT_LEFT, left, right, line);
      case SHIFT_RIGHT -> arithmetic(Opcode.SHIFT_RIGHT, left, right, line);
      default -> new Expr.Comparison(op, left, right);
    };
  }

  private static Expr arithmetic(Opcode op, Expr left, Expr right, int line) {
    Number folded = ConstantFolder.fold(op, left, right);
    return folded != null ? new Expr.Literal(folded) : new Expr.Binary(op, left, right, line);
  }

  private static Expr logical(boolean decisive, Expr left, Expr right) {
    if (left instanceof Expr.Literal literal && literal.isTrue() != decisive) {
      return group(right);
    }
    if (left instanceof Expr.Logical run && run.decisive == decisive) {
      // What was the last operand is tested on the line of the new operator.
      Expr tested = group(run.operands.removeLast());
      tested.line = run.line;
      tested.nextToken = run.nextToken;
      run.operands.add(tested);
      run.operands.add(right);
      return run;
    }
    Expr.Logical run = new Expr.Logical(decisive);
    run.operands.add(left);
    run.operands.add(right);
    return run;
  }

  /** Zero for a token that is no binary operator. */
  private static int precedenceOf(Token token) {
    return switch (token) {
      case OR -> 1;
      case AND -> 2;
      case EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL -> 3;
      case BAR -> 4;
      case TILDE -> 5;
      case AMPERSAND -> 6;
      case SHIFT_LEFT, SHIFT_RIGHT -> 7;
      case CONCAT -> 8;
      case PLUS, MINUS -> 9;
      case STAR, SLASH, DOUBLE_SLASH, PERCENT -> 10;
      case CARET -> UNARY_PRECEDENCE + 1;
      default -> 0;
    };
  }
}
