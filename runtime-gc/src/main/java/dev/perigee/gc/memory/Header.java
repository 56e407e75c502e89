package dev.perigee.gc.memory;

/**
 * The start of every heap object. Each field is always accessed at its own width, so that escape
 * analysis can follow it.
 *
 * <pre>
 * 0  u8   kind, the language's
 * 1  u8   flags, the language's
 * 2  u8   format and {@link #DESCRIBED}; the other bits are the collector's and start clear
 * 3  u8   size in words, for a record or a cell
 * 4  u32  descriptor
 * 8  u32  hash or identity, the language's       (not in a cell)
 * 12 u32  length; the language's in a record     (not in a cell)
 * </pre>
 */
public final class Header {
  public static final int KIND = 0;
  public static final int FLAGS = 1;
  public static final int FORMAT = 2;
  public static final int WORDS = 3;
  public static final int DESCRIPTOR = 4;
  public static final int HASH = 8;
  public static final int LENGTH = 12;
  public static final int BODY = 16;

  /** Format: two raw words, then values. */
  public static final int RECORD = 0;

  /** Format: one raw word, then values. */
  public static final int CELL = 1;

  /** Format: two raw words, then {@code length} values. */
  public static final int VALUES = 2;

  /** Format: two raw words, then {@code length} raw words. May become {@link #VALUES} in place. */
  public static final int RAW_WORDS = 3;

  /** Format: two raw words, then {@code length} bytes and a zero byte, padded to a word. */
  public static final int BYTES = 4;

  /**
   * Format: as {@link #VALUES}, with keys and values interleaved. The key of a nil value is weak,
   * unless it is an integer.
   */
  public static final int PAIRS = 5;

  public static final int FORMAT_MASK = 7;

  /**
   * The descriptor is the offset of a slot from the context block, and the object keeps that slot's
   * referent alive. Without this bit the descriptor is the language's.
   */
  public static final int DESCRIBED = 8;

  /** The kind of a boxed integer; a language numbers its own kinds above it. */
  public static final int WIDE_INTEGER = 1;

  private Header() {}

  public static long kind(long object) {
    return Memory.loadByte(object, KIND, Region.FIXED);
  }

  /** The length of an object in one of the array formats. */
  public static long length(long object) {
    return Memory.loadInt(object, LENGTH, Region.FIXED);
  }

  /** The size of an object of format {@link #BYTES}. */
  public static long sizeOfBytes(long length) {
    return BODY + (length + Long.BYTES & -Long.BYTES);
  }
}
