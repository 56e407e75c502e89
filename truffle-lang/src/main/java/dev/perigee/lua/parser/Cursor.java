package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.ChunkName;
import java.nio.charset.StandardCharsets;

/** A position in the source text, with its line. */
final class Cursor {
  static final int END = -1;

  private final byte[] source;
  private final String chunkName;
  int position;
  int line = 1;

  Cursor(byte[] source, String chunkName) {
    this.source = source;
    this.chunkName = chunkName;
  }

  /** A new cursor at the beginning of the same text. */
  Cursor rewound() {
    return new Cursor(source, chunkName);
  }

  int peek() {
    return position < source.length ? source[position] & 0xff : END;
  }

  int peek(int ahead) {
    return ahead < source.length - position ? source[position + ahead] & 0xff : END;
  }

  boolean accept(int c) {
    if (peek() != c) {
      return false;
    }
    position++;
    return true;
  }

  /** Skips one line break in any of its four spellings, if there is one. */
  boolean acceptNewline() {
    int first = peek();
    if (!isNewline(first)) {
      return false;
    }
    position++;
    accept(first == '\n' ? '\r' : '\n');
    line++;
    return true;
  }

  static boolean isNewline(int c) {
    return c == '\n' || c == '\r';
  }

  String textFrom(int start) {
    return new String(source, start, position - start, StandardCharsets.ISO_8859_1);
  }

  SyntaxError error(String message) {
    return new SyntaxError(ChunkName.shorten(chunkName) + ":" + line + ": " + message);
  }

  SyntaxError errorAtEnd(String message) {
    return error(message + " near " + Token.END_OF_INPUT.describe());
  }

  /** As in PUC Lua, the quotation stops at a zero byte. */
  SyntaxError errorNear(String message, String text) {
    int zero = text.indexOf('\0');
    return error(message + " near '" + (zero < 0 ? text : text.substring(0, zero)) + "'");
  }
}
