package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Prototype;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The blocks, variables and upvalues of a function that is being parsed. */
final class FunctionScope {
  static final String ENVIRONMENT = "_ENV";

  private static final int MAX_VISIBLE_VARIABLES = 200;
  private static final int MAX_UPVALUES = 255;
  private static final int MAX_DECLARATIONS = Short.MAX_VALUE;
  private static final int MAX_CHILDREN = (1 << 17) - 1;

  final @Nullable FunctionScope parent;
  final int firstLine;
  final Block body = new Block(0, 0);
  final List<Variable> parameters = new ArrayList<>();
  final List<Prototype.Upvalue> upvalues = new ArrayList<>();
  final List<Prototype> children = new ArrayList<>();
  final Labels labels;
  boolean vararg;
  int capturedCount;

  private final Tokens tokens;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Variable> visible = new ArrayList<>();

  /** The variable behind each of {@link #upvalues}. */
  private final List<Variable> inherited = new ArrayList<>();

  /** Variables whose names have been read but whose scope has not begun. */
  private int pendingCount;

  private int declarationCount;
  private int level;

  FunctionScope(Tokens tokens, @Nullable FunctionScope parent, int firstLine) {
    this.tokens = tokens;
    this.parent = parent;
    this.firstLine = firstLine;
    labels = new Labels(tokens);
    blocks.add(body);
    labels.enterBlock();
    if (parent == null) {
      vararg = true;
      inherited.add(new Variable(ENVIRONMENT, body));
      upvalues.add(new Prototype.Upvalue(ENVIRONMENT, Variable.NONE, 0));
    } else {
      requireRoom(parent.children.size(), MAX_CHILDREN, "functions");
    }
  }

  /** For the limits that PUC Lua reports without a position. */
  static void requireRoom(int count, int limit, String what) {
    if (count >= limit) {
      throw new SyntaxError("too many " + what + " (limit is " + limit + ")");
    }
  }

  Block block() {
    return blocks.getLast();
  }

  /** How many registers hold variables. */
  int level() {
    return level;
  }

  List<Variable> visible() {
    return visible;
  }

  Block enterBlock() {
    Block block = new Block(blocks.size(), level);
    blocks.add(block);
    labels.enterBlock();
    return block;
  }

  void leaveBlock() {
    Block block = blocks.removeLast();
    block.lastLine = tokens.lastLine;
    level = block.level;
    while (!visible.isEmpty() && visible.getLast().block == block) {
      visible.removeLast();
    }
    labels.leaveBlock();
  }

  /** Counts one more variable against the limit, before its block or its scope exists. */
  void announce() {
    if (visible.size() + ++pendingCount > MAX_VISIBLE_VARIABLES) {
      throw limitError("local variables", MAX_VISIBLE_VARIABLES);
    }
  }

  /** A variable of the current block that is not visible until {@link #activate}. */
  Variable declare(String name) {
    announce();
    return new Variable(name, block());
  }

  void activate(Variable variable) {
    pendingCount--;
    if (variable.constant == null) {
      requireRoom(declarationCount++, MAX_DECLARATIONS, "local variables");
      variable.register = level++;
    }
    variable.block.closes |= variable.toBeClosed;
    variable.jumpsBefore = labels.jumpCount();
    visible.add(variable);
  }

  /** What {@code name} means here, or null if it is a global. */
  @Nullable Expr resolve(String name) {
    int hash = name.hashCode();
    for (int i = visible.size() - 1; i >= 0; i--) {
      Variable variable = visible.get(i);
      if (variable.name.hashCode() == hash && variable.name.equals(name)) {
        return variable.constant == null
            ? new Expr.Local(variable)
            : new Expr.Literal(variable.constant.value, variable);
      }
    }
    for (int i = 0; i < inherited.size(); i++) {
      Variable variable = inherited.get(i);
      if (variable.name.hashCode() == hash && variable.name.equals(name)) {
        return new Expr.Upvalue(variable, i);
      }
    }
    if (parent == null) {
      return null;
    }
    Expr outer = parent.resolve(name);
    if (outer instanceof Expr.Local local) {
      parent.capture(local.variable);
      return inherit(local.variable, local.variable.register, local.variable.captured);
    }
    if (outer instanceof Expr.Upvalue upvalue) {
      return inherit(upvalue.variable, Variable.NONE, upvalue.index);
    }
    return outer;
  }

  private void capture(Variable variable) {
    if (!variable.isCaptured()) {
      variable.captured = capturedCount++;
      variable.block.closes = true;
    }
  }

  private Expr inherit(Variable variable, int register, int index) {
    if (upvalues.size() == MAX_UPVALUES) {
      throw limitError("upvalues", MAX_UPVALUES);
    }
    inherited.add(variable);
    upvalues.add(new Prototype.Upvalue(variable.name, register, index));
    return new Expr.Upvalue(variable, upvalues.size() - 1);
  }

  private SyntaxError limitError(String what, int limit) {
    String where = parent == null ? "main function" : "function at line " + firstLine;
    return tokens.error("too many " + what + " (limit is " + limit + ") in " + where);
  }
}
