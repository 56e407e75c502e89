package dev.perigee.lua.parser;

/** The original UTF-8, of up to six bytes, as escapes and the {@code utf8} library write it. */
public final class Utf8Encoding {
  private Utf8Encoding() {}

  /** How many bytes encode a code below 2^31. */
  public static long sizeOf(long code) {
    // With n continuation bytes, a sequence carries 5n + 6 bits.
    return code < 0x80 ? 1 : (Long.SIZE - Long.numberOfLeadingZeros(code) + 3) / 5;
  }

  /** One byte of a code's sequence, counted from 0. */
  public static long byteAt(long code, long index) {
    long size = sizeOf(code);
    long bits = code >> 6 * (size - 1 - index);
    if (index > 0) {
      return 0x80 | bits & 0x3F;
    }
    return size == 1 ? code : (0xFF00L >> size | bits) & 0xFF;
  }
}
