package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.parser.Statement.Label;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles Lua source. Each instance parses the statements of one function. */
public final class Parser {
  private static final String LOOP_STATE = "(for state)";

  private final Tokens tokens;
  private final String chunkName;
  private final FunctionScope scope;
  private final ExpressionParser expressions;

  private Parser(Tokens tokens, String chunkName, @Nullable FunctionScope parent, int firstLine) {
    this.tokens = tokens;
    this.chunkName = chunkName;
    scope = new FunctionScope(tokens, parent, firstLine);
    expressions = new ExpressionParser(tokens, scope, this);
  }

  /**
   * Compiles a chunk to a vararg function whose only upvalue is {@code _ENV}.
   *
   * @throws SyntaxError if the source is not valid Lua or exceeds a limit
   */
  public static Prototype parse(byte[] source, String chunkName) {
    Tokens tokens = new Tokens(new Cursor(source, chunkName));
    Parser parser = new Parser(tokens, chunkName, null, 0);
    parser.statements();
    if (tokens.current != Token.END_OF_INPUT) {
      tokens.expect(Token.END_OF_INPUT);
    }
    return parser.compile(0);
  }

  /** Parses and compiles a nested function, from its parameters through its {@code end}. */
  Expr.Function function(boolean method, int firstLine) {
    Parser child = new Parser(tokens, chunkName, scope, firstLine);
    child.parameters(method);
    child.statements();
    int lastLine = tokens.line();
    tokens.expectClosing(Token.END, Token.FUNCTION, firstLine);
    scope.children.add(child.compile(lastLine));
    return new Expr.Function(scope.children.size() - 1, tokens.lastLine);
  }

  private Prototype compile(int lastLine) {
    scope.leaveBlock();
    scope.labels.requireAllResolved();
    return new StatementCompiler(tokens).compile(scope, chunkName, lastLine);
  }

  private void parameters(boolean method) {
    tokens.expect(Token.OPEN_PAREN);
    if (method) {
      scope.parameters.add(scope.declare("self"));
    }
    if (tokens.current != Token.CLOSE_PAREN) {
      do {
        if (tokens.current == Token.NAME) {
          scope.parameters.add(scope.declare(tokens.name()));
        } else if (tokens.accept(Token.ELLIPSIS)) {
          scope.vararg = true;
        } else {
          throw tokens.error("<name> or '...' expected");
        }
      } while (!scope.vararg && tokens.accept(Token.COMMA));
    }
    activate(scope.parameters);
    tokens.expect(Token.CLOSE_PAREN);
  }

  private void activate(List<Variable> variables) {
    for (Variable variable : variables) {
      scope.activate(variable);
    }
  }

  private Block block() {
    Block block = scope.enterBlock();
    statements();
    scope.leaveBlock();
    return block;
  }

  private boolean atBlockEnd() {
    return switch (tokens.current) {
      case END, ELSE, ELSEIF, UNTIL, END_OF_INPUT -> true;
      default -> false;
    };
  }

  private void statements() {
    List<Statement> statements = scope.block().statements;
    boolean returned = false;
    while (!returned && !atBlockEnd()) {
      returned = tokens.current == Token.RETURN;
      tokens.nest();
      if (tokens.current == Token.DOUBLE_COLON) {
        labels();
      } else if (!tokens.accept(Token.SEMICOLON)) {
        statements.add(statement(tokens.line()));
      }
      tokens.unnest(1);
    }
  }

  private Statement statement(int line) {
    return switch (tokens.current) {
      case IF -> conditional(line);
      case WHILE -> whileLoop(line);
      case REPEAT -> repeatLoop(line);
      case FOR -> forLoop(line);
      case FUNCTION -> functionStatement(line);
      case RETURN -> returnStatement();
      case LOCAL -> {
        tokens.advance();
        yield tokens.accept(Token.FUNCTION) ? localFunction() : declaration();
      }
      case DO -> {
        tokens.advance();
        Block body = block();
        tokens.expectClosing(Token.END, Token.DO, line);
        yield new Statement.Do(body);
      }
      case BREAK -> {
        tokens.advance();
        yield scope.labels.jump(Token.BREAK.spelling, line);
      }
      case GOTO -> {
        tokens.advance();
        int nameLine = tokens.line();
        yield scope.labels.jump(tokens.name(), nameLine);
      }
      default -> callOrAssignment();
    };
  }

  /** A run of labels and empty statements, which together may end a block. */
  private void labels() {
    List<String> names = new ArrayList<>();
    List<Integer> lines = new ArrayList<>();
    while (tokens.current == Token.DOUBLE_COLON || tokens.current == Token.SEMICOLON) {
      if (!tokens.accept(Token.SEMICOLON)) {
        lines.add(tokens.line());
        tokens.advance();
        names.add(tokens.name());
        tokens.expect(Token.DOUBLE_COLON);
      }
    }
    Block block = scope.block();
    boolean last = atBlockEnd() && tokens.current != Token.UNTIL;
    int level = last ? block.level : scope.level();
    Label label = new Label(block, level, tokens.lastLine);
    for (int i = names.size() - 1; i >= 0; i--) {
      scope.labels.declare(names.get(i), lines.get(i), label, last ? List.of() : scope.visible());
    }
    if (last) {
      block.finalLabel = label;
    } else {
      block.statements.add(label);
    }
  }

  private Statement conditional(int line) {
    List<Statement.Arm> arms = new ArrayList<>(2);
    do {
      tokens.advance();
      Expr condition = expressions.expression();
      tokens.expect(Token.THEN);
      expressions.take(condition);
      boolean opensWithBreak = tokens.current == Token.BREAK;
      arms.add(new Statement.Arm(condition, block(), opensWithBreak));
    } while (tokens.current == Token.ELSEIF);
    Block otherwise = tokens.accept(Token.ELSE) ? block() : null;
    tokens.expectClosing(Token.END, Token.IF, line);
    return new Statement.If(arms, otherwise);
  }

  private Statement whileLoop(int line) {
    tokens.advance();
    Expr condition = takenExpression();
    scope.enterBlock();
    tokens.expect(Token.DO);
    Block body = block();
    tokens.expectClosing(Token.END, Token.WHILE, line);
    return new Statement.While(condition, body, leaveLoop());
  }

  private Statement repeatLoop(int line) {
    tokens.advance();
    scope.enterBlock();
    Block body = scope.enterBlock();
    statements();
    tokens.expectClosing(Token.UNTIL, Token.REPEAT, line);
    Expr condition = takenExpression();
    scope.leaveBlock();
    return new Statement.Repeat(body, condition, leaveLoop());
  }

  private Statement forLoop(int line) {
    tokens.advance();
    scope.enterBlock();
    List<String> names = new ArrayList<>(2);
    names.add(tokens.name());
    boolean numeric = tokens.current == Token.ASSIGN;
    if (!numeric && tokens.current != Token.COMMA && tokens.current != Token.IN) {
      throw tokens.error("'=' or 'in' expected");
    }
    List<Variable> state = new ArrayList<>(4);
    while (state.size() < (numeric ? 3 : 4)) {
      state.add(scope.declare(LOOP_STATE));
    }
    state.getLast().toBeClosed = !numeric;
    scope.announce();
    while (tokens.accept(Token.COMMA)) {
      names.add(tokens.name());
      scope.announce();
    }
    tokens.expect(numeric ? Token.ASSIGN : Token.IN);
    int stepLine = numeric ? line : tokens.line();
    List<Expr> values = numeric ? range() : expressions.list();
    activate(state);
    tokens.expect(Token.DO);
    int doLine = tokens.lastLine;

    Block body = scope.enterBlock();
    List<Variable> variables = new ArrayList<>(names.size());
    for (String name : names) {
      variables.add(new Variable(name, body));
    }
    activate(variables);
    statements();
    scope.leaveBlock();
    tokens.expectClosing(Token.END, Token.FOR, line);
    return new Statement.For(
        numeric, state, values, variables, body, leaveLoop(), doLine, stepLine);
  }

  private List<Expr> range() {
    Expr start = takenExpression();
    tokens.expect(Token.COMMA);
    Expr limit = takenExpression();
    Expr step = tokens.accept(Token.COMMA) ? expressions.expression() : new Expr.Literal(1L);
    return List.of(start, limit, expressions.take(step));
  }

  /** Ends the block that surrounds a loop's body, and gives the place where its breaks go. */
  private Label leaveLoop() {
    Label exit = new Label(scope.block(), scope.level(), tokens.lastLine);
    scope.labels.resolveBreaks(exit);
    scope.leaveBlock();
    return exit;
  }

  private Statement functionStatement(int line) {
    tokens.advance();
    Expr target = expressions.variable();
    while (tokens.current == Token.DOT) {
      target = expressions.field(target);
    }
    boolean method = tokens.current == Token.COLON;
    if (method) {
      target = expressions.field(target);
    }
    Expr function = expressions.take(function(method, line));
    requireAssignable(target);
    function.line = line;
    return new Statement.Assign(List.of(target), List.of(function), line);
  }

  private Statement localFunction() {
    Variable variable = scope.declare(tokens.name());
    scope.activate(variable);
    Expr.Function function = function(false, tokens.line());
    expressions.take(function);
    return new Statement.DeclareFunction(variable, function);
  }

  private Statement declaration() {
    List<Variable> variables = new ArrayList<>(2);
    boolean closing = false;
    do {
      Variable variable = scope.declare(tokens.name());
      attribute(variable);
      if (closing && variable.toBeClosed) {
        throw tokens.semanticError("multiple to-be-closed variables in local list");
      }
      closing |= variable.toBeClosed;
      variables.add(variable);
    } while (tokens.accept(Token.COMMA));
    List<Expr> values = tokens.accept(Token.ASSIGN) ? expressions.list() : List.of();
    Variable last = variables.getLast();
    if (last.readOnly
        && !last.toBeClosed
        && values.size() == variables.size()
        && values.getLast() instanceof Expr.Literal literal) {
      last.constant = literal;
    }
    activate(variables);
    if (last.constant != null) {
      variables.removeLast();
      values.removeLast();
    }
    return new Statement.Declare(variables, values, tokens.lastLine);
  }

  private void attribute(Variable variable) {
    if (tokens.accept(Token.LESS)) {
      String attribute = tokens.name();
      tokens.expect(Token.GREATER);
      variable.readOnly = true;
      variable.toBeClosed = attribute.equals("close");
      if (!variable.toBeClosed && !attribute.equals("const")) {
        throw tokens.semanticError("unknown attribute '" + attribute + "'");
      }
    }
  }

  private Statement returnStatement() {
    tokens.advance();
    boolean bare = atBlockEnd() || tokens.current == Token.SEMICOLON;
    Statement statement =
        new Statement.Return(bare ? List.of() : expressions.list(), tokens.lastLine);
    tokens.accept(Token.SEMICOLON);
    return statement;
  }

  private Statement callOrAssignment() {
    Expr first = expressions.take(expressions.suffixed());
    if (tokens.current != Token.ASSIGN && tokens.current != Token.COMMA) {
      if (first instanceof Expr.Call call) {
        return new Statement.Invoke(call);
      }
      throw tokens.error("syntax error");
    }
    List<Expr> targets = new ArrayList<>(2);
    targets.add(requireAssignable(first));
    while (tokens.accept(Token.COMMA)) {
      Expr target = expressions.take(expressions.suffixed());
      tokens.nest();
      targets.add(requireAssignable(target));
    }
    tokens.expect(Token.ASSIGN);
    List<Expr> values = expressions.list();
    tokens.unnest(targets.size() - 1);
    return new Statement.Assign(targets, values, tokens.lastLine);
  }

  private Expr requireAssignable(Expr target) {
    Variable variable = null;
    if (target instanceof Expr.Local local) {
      variable = local.variable;
    } else if (target instanceof Expr.Upvalue upvalue) {
      variable = upvalue.variable;
    } else if (target instanceof Expr.Literal literal && literal.variable != null) {
      variable = literal.variable;
    } else if (!(target instanceof Expr.Index)) {
      throw tokens.error("syntax error");
    }
    if (variable != null && variable.readOnly) {
      throw tokens.semanticError("attempt to assign to const variable '" + variable.name + "'");
    }
    return target;
  }

  private Expr takenExpression() {
    return expressions.take(expressions.expression());
  }
}
