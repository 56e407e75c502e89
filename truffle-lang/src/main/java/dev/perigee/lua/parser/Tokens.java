package dev.perigee.lua.parser;

import org.jspecify.annotations.Nullable;

/** The parser's view of the source: the current token, one of look-ahead, and errors about them. */
final class Tokens {
  /** What PUC Lua's 200 nested C calls leave to a chunk that a script loads. */
  private static final int MAX_NESTING = 197;

  private final Cursor cursor;
  private final Lexer lexer;
  private @Nullable Token following;
  private int nesting;

  Token current = Token.END_OF_INPUT;
  Object value = "";

  /** Where the current token begins. */
  int offset;

  /** What {@link #line} was before the last token was consumed. */
  int lastLine;

  Tokens(Cursor cursor) {
    this.cursor = cursor;
    lexer = new Lexer(cursor);
    advance();
  }

  /** The line on which the last token read ends. */
  int line() {
    return cursor.line;
  }

  void advance() {
    lastLine = cursor.line;
    current = peek();
    following = null;
    value = lexer.value;
    offset = lexer.start;
  }

  /** The token after the current one. */
  Token peek() {
    if (following == null) {
      following = lexer.next();
    }
    return following;
  }

  boolean accept(Token token) {
    if (current != token) {
      return false;
    }
    advance();
    return true;
  }

  void expect(Token token) {
    if (!accept(token)) {
      throw error(token.describe() + " expected");
    }
  }

  void expectClosing(Token closer, Token opener, int openingLine) {
    if (current != closer && openingLine != line()) {
      throw error(
          closer.describe()
              + " expected (to close "
              + opener.describe()
              + " at line "
              + openingLine
              + ")");
    }
    expect(closer);
  }

  String name() {
    Object text = value;
    expect(Token.NAME);
    return (String) text;
  }

  /** Bounds the depth of the tree, and with it the Java stack that compiling takes. */
  void nest() {
    if (++nesting > MAX_NESTING) {
      throw new SyntaxError("C stack overflow");
    }
  }

  void unnest(int levels) {
    nesting -= levels;
  }

  /** An error near the current token. */
  SyntaxError error(String message) {
    return errorNear(message, offset);
  }

  /** An error near the token that begins at {@code tokenOffset}, found by scanning again. */
  SyntaxError errorNear(String message, int tokenOffset) {
    Lexer again = new Lexer(cursor.rewound());
    Token token = again.next();
    while (again.start < tokenOffset) {
      token = again.next();
    }
    return again.errorNear(message, token);
  }

  /** An error that is about meaning, and quotes no token. */
  SyntaxError semanticError(String message) {
    return cursor.error(message);
  }
}
