package dev.perigee.gc.memory;

/**
 * The encoding of a value in 64 bits.
 *
 * <pre>
 * 0                          no object; never a guest value
 * 1, 2, 3                    nil, false, true
 * below 2^48, aligned to 8   a reference: the object's address
 * below 2^48, low bits 4     an opaque token with a 45-bit payload
 * 2^48 .. 0xFFF9 &lt;&lt; 48       a float: its bits plus 2^48
 * 0xFFFC &lt;&lt; 48 and up        an integer in [-2^49, 2^49), minus 2^49
 * </pre>
 *
 * <p>A wider integer is a reference to an object of kind {@link Header#WIDE_INTEGER}. An integer
 * that fits is never boxed, so equal small integers have equal words.
 */
public final class Word {
  public static final long NONE = 0;
  public static final long NIL = 1;
  public static final long FALSE = 2;
  public static final long TRUE = 3;

  /** The bits that are clear in a reference. */
  public static final long NOT_REFERENCE_MASK = 0xFFFF_0000_0000_0007L;

  public static final long FLOAT_OFFSET = 1L << 48;

  /** The highest bit pattern of a float, unsigned: the NaN that x86 produces. */
  public static final long MAX_FLOAT_BITS = 0xFFF8_0000_0000_0000L;

  public static final long INTEGER_BIAS = 1L << 49;

  /** The lowest word, unsigned, that is a small integer. */
  public static final long MIN_INTEGER_WORD = 0xFFFC_0000_0000_0000L;

  /** Where a wide integer keeps its value. */
  public static final int WIDE_VALUE = 8;

  public static final int WIDE_SIZE = 16;

  private static final long TOKEN_TAG = 4;

  private Word() {}

  /** Whether {@code a < b} as unsigned numbers. */
  public static boolean below(long a, long b) {
    return a + Long.MIN_VALUE < b + Long.MIN_VALUE;
  }

  /** True for {@link #NONE} too. */
  public static boolean isReference(long word) {
    return (word & NOT_REFERENCE_MASK) == 0;
  }

  public static boolean isTruthy(long word) {
    return below(FALSE, word);
  }

  public static long ofBoolean(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static boolean isFloat(long word) {
    return !below(MAX_FLOAT_BITS, word - FLOAT_OFFSET);
  }

  /** A NaN from outside must pass through {@link #canonical} first. */
  public static long ofFloat(double value) {
    return Double.doubleToRawLongBits(value) + FLOAT_OFFSET;
  }

  public static double asFloat(long word) {
    return Double.longBitsToDouble(word - FLOAT_OFFSET);
  }

  /** Drops the payload of a NaN, which could otherwise read as another type; keeps its sign. */
  public static double canonical(double value) {
    return Double.isNaN(value) ? Math.copySign(Double.NaN, value) : value;
  }

  public static boolean isSmallInteger(long word) {
    return !below(word, MIN_INTEGER_WORD);
  }

  public static boolean fitsSmall(long value) {
    return isSmallInteger(value - INTEGER_BIAS);
  }

  public static boolean isInteger(long word) {
    return isSmallInteger(word) || isReference(word) && Header.kind(word) == Header.WIDE_INTEGER;
  }

  /** For a value known to fit. */
  public static long ofSmallInteger(long value) {
    return value - INTEGER_BIAS;
  }

  public static long ofInteger(long vm, long value) {
    return fitsSmall(value) ? ofSmallInteger(value) : ofWideInteger(vm, value);
  }

  private static long ofWideInteger(long vm, long value) {
    long box = Allocation.record(vm, Header.WIDE_INTEGER, WIDE_SIZE / Long.BYTES);
    Memory.storeLong(box, WIDE_VALUE, value, Region.FIXED);
    return box;
  }

  public static long asInteger(long word) {
    return isSmallInteger(word)
        ? word + INTEGER_BIAS
        : Memory.loadLong(word, WIDE_VALUE, Region.FIXED);
  }

  public static boolean isToken(long word) {
    return (word & NOT_REFERENCE_MASK) == TOKEN_TAG;
  }

  public static long ofToken(long payload) {
    return payload << 3 | TOKEN_TAG;
  }

  public static long asToken(long word) {
    return word >>> 3;
  }
}
