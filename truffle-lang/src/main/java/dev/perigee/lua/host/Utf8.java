package dev.perigee.lua.host;

import java.nio.charset.StandardCharsets;

/** Between Java's text and byte strings, which hold one byte in each char. */
public final class Utf8 {
  private Utf8() {}

  public static String encode(String text) {
    return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
  }

  /** Bytes that are not UTF-8 become replacement characters. */
  public static String decode(String bytes) {
    return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
  }
}
