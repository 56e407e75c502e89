package dev.perigee.lua.parser;

import dev.perigee.lua.number.Numerals;

/** Reads quoted strings and long brackets. */
final class StringScanner {
  private static final String ESCAPE_LETTERS = "abfnrtv\\\"'";
  private static final String ESCAPED_BYTES = "\007\b\f\n\r\t\013\\\"'";

  private final Cursor cursor;
  private final StringBuilder content = new StringBuilder();
  private char quote;
  private int escapeStart;

  StringScanner(Cursor cursor) {
    this.cursor = cursor;
  }

  /** Reads a string whose opening quote is at the cursor. */
  String quoted() {
    quote = (char) cursor.peek();
    cursor.position++;
    content.setLength(0);
    while (true) {
      int start = cursor.position;
      int c = cursor.peek();
      while (c != quote && c != '\\' && c != Cursor.END && !Cursor.isNewline(c)) {
        cursor.position++;
        c = cursor.peek();
      }
      String run = cursor.textFrom(start);
      if (cursor.accept(quote)) {
        return content.isEmpty() ? run : content.append(run).toString();
      }
      content.append(run);
      if (c == Cursor.END) {
        throw cursor.errorAtEnd("unfinished string");
      }
      if (c != '\\') {
        throw cursor.errorNear("unfinished string", quote + content.toString());
      }
      escape();
    }
  }

  /** The number of '=' after the bracket at the cursor. */
  int bracketLevel() {
    int level = 0;
    while (cursor.peek(level + 1) == '=') {
      level++;
    }
    return level;
  }

  /** Whether a whole long bracket made of {@code bracket} is at the cursor. */
  boolean atLongBracket(char bracket) {
    return cursor.peek() == bracket && cursor.peek(bracketLevel() + 1) == bracket;
  }

  /** Reads from the opening long bracket at the cursor through its match. */
  String bracketed(String what) {
    int firstLine = cursor.line;
    int level = bracketLevel();
    cursor.position += level + 2;
    cursor.acceptNewline();
    content.setLength(0);
    while (!atLongBracket(']') || bracketLevel() != level) {
      int c = cursor.peek();
      if (c == Cursor.END) {
        throw cursor.errorAtEnd(
            "unfinished long " + what + " (starting at line " + firstLine + ")");
      }
      if (cursor.acceptNewline()) {
        content.append('\n');
      } else {
        content.append((char) c);
        cursor.position++;
      }
    }
    cursor.position += level + 2;
    return content.toString();
  }

  private void escape() {
    escapeStart = cursor.position++;
    int c = cursor.peek();
    int letter = ESCAPE_LETTERS.indexOf(c);
    if (letter >= 0) {
      cursor.position++;
      content.append(ESCAPED_BYTES.charAt(letter));
    } else if (cursor.acceptNewline()) {
      content.append('\n');
    } else if (cursor.accept('x')) {
      content.append((char) (hexDigit() << 4 | hexDigit()));
    } else if (cursor.accept('u')) {
      appendUtf8(codePoint());
    } else if (cursor.accept('z')) {
      while (Numerals.isSpace(cursor.peek())) {
        if (!cursor.acceptNewline()) {
          cursor.position++;
        }
      }
    } else if (c != Cursor.END) {
      content.append((char) decimalEscape());
    }
  }

  private int decimalEscape() {
    require(Numerals.digit(cursor.peek(), 10) >= 0, "invalid escape sequence");
    int value = 0;
    for (int i = 0; i < 3 && Numerals.digit(cursor.peek(), 10) >= 0; i++) {
      value = value * 10 + cursor.peek() - '0';
      cursor.position++;
    }
    require(value <= 0xff, "decimal escape too large");
    return value;
  }

  private int hexDigit() {
    int digit = Numerals.digit(cursor.peek(), 16);
    require(digit >= 0, "hexadecimal digit expected");
    cursor.position++;
    return digit;
  }

  private int codePoint() {
    require(cursor.accept('{'), "missing '{'");
    int value = hexDigit();
    while (Numerals.digit(cursor.peek(), 16) >= 0) {
      require(value <= Integer.MAX_VALUE >> 4, "UTF-8 value too large");
      value = value << 4 | hexDigit();
    }
    require(cursor.accept('}'), "missing '}'");
    return value;
  }

  private void appendUtf8(int codePoint) {
    for (int i = 0; i < Utf8Encoding.sizeOf(codePoint); i++) {
      content.append((char) Utf8Encoding.byteAt(codePoint, i));
    }
  }

  /** The message quotes the string so far, and the escape through the offending byte. */
  private void require(boolean condition, String message) {
    if (!condition) {
      if (cursor.peek() != Cursor.END) {
        cursor.position++;
      }
      throw cursor.errorNear(message, quote + content.toString() + cursor.textFrom(escapeStart));
    }
  }
}
