package dev.perigee.lua.parser;

/** The kinds of token. */
enum Token {
  AND("and"),
  BREAK("break"),
  DO("do"),
  ELSE("else"),
  ELSEIF("elseif"),
  END("end"),
  FALSE("false"),
  FOR("for"),
  FUNCTION("function"),
  GOTO("goto"),
  IF("if"),
  IN("in"),
  LOCAL("local"),
  NIL("nil"),
  NOT("not"),
  OR("or"),
  REPEAT("repeat"),
  RETURN("return"),
  THEN("then"),
  TRUE("true"),
  UNTIL("until"),
  WHILE("while"),
  PLUS("+"),
  MINUS("-"),
  STAR("*"),
  SLASH("/"),
  DOUBLE_SLASH("//"),
  PERCENT("%"),
  CARET("^"),
  HASH("#"),
  AMPERSAND("&"),
  TILDE("~"),
  BAR("|"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  EQUAL("=="),
  NOT_EQUAL("~="),
  LESS("<"),
  LESS_EQUAL("<="),
  GREATER(">"),
  GREATER_EQUAL(">="),
  ASSIGN("="),
  OPEN_PAREN("("),
  CLOSE_PAREN(")"),
  OPEN_BRACE("{"),
  CLOSE_BRACE("}"),
  OPEN_BRACKET("["),
  CLOSE_BRACKET("]"),
  DOUBLE_COLON("::"),
  SEMICOLON(";"),
  COLON(":"),
  COMMA(","),
  DOT("."),
  CONCAT(".."),
  ELLIPSIS("..."),
  NAME("<name>"),
  NUMBER("<number>"),
  STRING("<string>"),
  /** A byte that starts no token. */
  STRAY("<stray>"),
  END_OF_INPUT("<eof>");

  final String spelling;

  Token(String spelling) {
    this.spelling = spelling;
  }

  boolean isKeyword() {
    return compareTo(WHILE) <= 0;
  }

  /** How messages refer to this kind. */
  String describe() {
    return compareTo(NAME) < 0 ? "'" + spelling + "'" : spelling;
  }
}
