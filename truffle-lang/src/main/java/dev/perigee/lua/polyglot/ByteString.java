package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.InvalidArrayIndexException;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A Lua string that is not UTF-8. It reads as text with replacements, and goes back unchanged. */
@ExportLibrary(InteropLibrary.class)
final class ByteString implements TruffleObject {
  private static final char REPLACEMENT = 0xFFFD;

  private final byte[] bytes;
  private final String text;

  private ByteString(byte[] bytes, String text) {
    this.bytes = bytes;
    this.text = text;
  }

  /** A plain Java string, if that loses nothing. */
  static Object orText(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    return text.indexOf(REPLACEMENT) < 0
            || Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8))
        ? text
        : new ByteString(bytes, text);
  }

  byte[] bytes() {
    return bytes;
  }

  @ExportMessage(name = "isString")
  @ExportMessage(name = "hasArrayElements")
  boolean isBothTextAndBytes() {
    return true;
  }

  @ExportMessage
  String asString() {
    return text;
  }

  @ExportMessage
  long getArraySize() {
    return bytes.length;
  }

  @ExportMessage
  boolean isArrayElementReadable(long index) {
    return index >= 0 && index < bytes.length;
  }

  @ExportMessage
  Object readArrayElement(long index) throws InvalidArrayIndexException {
    if (!isArrayElementReadable(index)) {
      throw InvalidArrayIndexException.create(index);
    }
    return bytes[(int) index];
  }
}
