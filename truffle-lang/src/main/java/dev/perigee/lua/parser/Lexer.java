package dev.perigee.lua.parser;

import dev.perigee.lua.number.Numerals;
import java.util.HashMap;
import java.util.Map;

/** Splits the source into tokens, one at a time. */
final class Lexer {
  private static final Map<String, Token> KEYWORDS = keywords();

  private final Cursor cursor;
  private final StringScanner strings;

  /** The text of the last name or string, or the value of the last number. */
  Object value = "";

  /** Where the last token begins. */
  int start;

  Lexer(Cursor cursor) {
    this.cursor = cursor;
    strings = new StringScanner(cursor);
  }

  Token next() {
    skipBlanks();
    start = cursor.position;
    int c = cursor.peek();
    if (isLetter(c)) {
      return word();
    }
    if (isDigit(c) || (c == '.' && isDigit(cursor.peek(1)))) {
      return numeral();
    }
    if (c == '"' || c == '\'') {
      value = strings.quoted();
      return Token.STRING;
    }
    if (c == '[') {
      return bracket();
    }
    if (c == Cursor.END) {
      return Token.END_OF_INPUT;
    }
    cursor.position++;
    return symbol(c);
  }

  /** An error that quotes {@code token}, which must be the last one read. */
  SyntaxError errorNear(String message, Token token) {
    if (token == Token.END_OF_INPUT) {
      return cursor.errorAtEnd(message);
    }
    String text = cursor.textFrom(start);
    char first = text.charAt(0);
    if (token == Token.STRING) {
      int delimiter = first == '[' ? text.indexOf('[', 1) + 1 : 1;
      text = text.substring(0, delimiter) + value + text.substring(text.length() - delimiter);
    } else if (first == '\0') {
      return cursor.error(message);
    } else if (first < ' ' || first > '~') {
      text = "<\\" + (int) first + ">";
    }
    return cursor.errorNear(message, text);
  }

  private void skipBlanks() {
    while (true) {
      int c = cursor.peek();
      if (Cursor.isNewline(c)) {
        cursor.acceptNewline();
      } else if (Numerals.isSpace(c)) {
        cursor.position++;
      } else if (c == '-' && cursor.peek(1) == '-') {
        cursor.position += 2;
        skipComment();
      } else {
        return;
      }
    }
  }

  private void skipComment() {
    if (strings.atLongBracket('[')) {
      strings.bracketed("comment");
      return;
    }
    for (int c = cursor.peek(); c != Cursor.END && !Cursor.isNewline(c); c = cursor.peek()) {
      cursor.position++;
    }
  }

  private Token word() {
    for (int c = cursor.peek(); isLetter(c) || isDigit(c); c = cursor.peek()) {
      cursor.position++;
    }
    value = cursor.textFrom(start);
    return KEYWORDS.getOrDefault(value, Token.NAME);
  }

  /** Takes all that looks like part of a numeral, so that "3x" and "1..2" are malformed. */
  private Token numeral() {
    cursor.accept('.');
    boolean hex = cursor.peek() == '0' && (cursor.peek(1) | ' ') == 'x';
    cursor.position += hex ? 2 : 1;
    while (true) {
      int c = cursor.peek();
      if ((c | ' ') == (hex ? 'p' : 'e')) {
        cursor.position += cursor.peek(1) == '+' || cursor.peek(1) == '-' ? 2 : 1;
      } else if (c == '.' || Numerals.digit(c, 16) >= 0) {
        cursor.position++;
      } else {
        cursor.position += isLetter(c) ? 1 : 0;
        break;
      }
    }
    String text = cursor.textFrom(start);
    Number number = Numerals.parse(text);
    if (number == null) {
      throw cursor.errorNear("malformed number", text);
    }
    value = number;
    return Token.NUMBER;
  }

  private Token bracket() {
    if (strings.atLongBracket('[')) {
      value = strings.bracketed("string");
      return Token.STRING;
    }
    int level = strings.bracketLevel();
    cursor.position += 1 + level;
    if (level > 0) {
      throw cursor.errorNear("invalid long string delimiter", cursor.textFrom(start));
    }
    return Token.OPEN_BRACKET;
  }

  private Token symbol(int c) {
    return switch (c) {
      case '+' -> Token.PLUS;
      case '-' -> Token.MINUS;
      case '*' -> Token.STAR;
      case '%' -> Token.PERCENT;
      case '^' -> Token.CARET;
      case '#' -> Token.HASH;
      case '&' -> Token.AMPERSAND;
      case '|' -> Token.BAR;
      case '(' -> Token.OPEN_PAREN;
      case ')' -> Token.CLOSE_PAREN;
      case '{' -> Token.OPEN_BRACE;
      case '}' -> Token.CLOSE_BRACE;
      case ']' -> Token.CLOSE_BRACKET;
      case ';' -> Token.SEMICOLON;
      case ',' -> Token.COMMA;
      case '/' -> either('/', Token.DOUBLE_SLASH, Token.SLASH);
      case '~' -> either('=', Token.NOT_EQUAL, Token.TILDE);
      case '=' -> either('=', Token.EQUAL, Token.ASSIGN);
      case ':' -> either(':', Token.DOUBLE_COLON, Token.COLON);
      case '<' -> cursor.accept('<') ? Token.SHIFT_LEFT : either('=', Token.LESS_EQUAL, Token.LESS);
      case '>' ->
          cursor.accept('>') ? Token.SHIFT_RIGHT : either('=', Token.GREATER_EQUAL, Token.GREATER);
      case '.' -> cursor.accept('.') ? either('.', Token.ELLIPSIS, Token.CONCAT) : Token.DOT;
      default -> Token.STRAY;
    };
  }

  private Token either(char next, Token withIt, Token withoutIt) {
    return cursor.accept(next) ? withIt : withoutIt;
  }

  private static boolean isLetter(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static Map<String, Token> keywords() {
    Map<String, Token> keywords = new HashMap<>();
    for (Token token : Token.values()) {
      if (token.isKeyword()) {
        keywords.put(token.spelling, token);
      }
    }
    return keywords;
  }
}
