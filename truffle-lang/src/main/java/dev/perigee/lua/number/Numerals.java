package dev.perigee.lua.number;

import org.jspecify.annotations.Nullable;

/**
 * Converts between numbers and their text, by the rules of {@code tonumber} and {@code tostring}.
 */
public final class Numerals {
  /** How many significant digits the text of a float has. */
  public static final int SHOWN_DIGITS = 14;

  private Numerals() {}

  /** The {@link Long} or {@link Double} that {@code text} denotes, or null if it is no numeral. */
  public static @Nullable Number parse(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    int digits = skipSign(text, start, end);
    boolean negative = digits > start && text.charAt(start) == '-';
    boolean hex =
        digits + 1 < end && text.charAt(digits) == '0' && (text.charAt(digits + 1) | ' ') == 'x';
    int radix = hex ? 16 : 10;
    int first = hex ? digits + 2 : digits;

    int point = skipDigits(text, first, end, radix);
    boolean hasPoint = point < end && text.charAt(point) == '.';
    int exponent = hasPoint ? skipDigits(text, point + 1, end, radix) : point;
    int digitCount = exponent - first - (hasPoint ? 1 : 0);
    if (digitCount == 0 || (exponent < end && !isExponent(text, exponent, end, hex ? 'p' : 'e'))) {
      return null;
    }
    if (point == end && (hex || fitsInteger(text, first, end, negative))) {
      long magnitude = accumulate(text, first, end, radix);
      return Long.valueOf(negative ? -magnitude : magnitude);
    }
    double magnitude;
    if (!hex && exponent == end && digitCount <= DecimalDigits.EXACT_DIGITS) {
      magnitude =
          (double) accumulate(text, first, end, radix) / DecimalDigits.powerOfTen(end - point - 1);
    } else {
      String numeral = text.substring(digits, end);
      magnitude = Double.parseDouble(hex && exponent == end ? numeral.concat("p0") : numeral);
    }
    return Double.valueOf(negative ? -magnitude : magnitude);
  }

  /** C's {@code %.14g}, with ".0" added to what would read back as an integer. */
  public static String toString(double value) {
    String text = FloatFormat.format(value, 'g', SHOWN_DIGITS, false);
    int end = text.length();
    return skipDigits(text, skipSign(text, 0, end), end, 10) == end ? text.concat(".0") : text;
  }

  /** Whether {@code c} is white space in the C locale. */
  public static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  /** The value of the ASCII digit or letter {@code c}, or -1 if it is no digit in {@code radix}. */
  public static int digit(int c, int radix) {
    int letter = c | ' ';
    int value = c >= '0' && c <= '9' ? c - '0' : -1;
    if (letter >= 'a' && letter <= 'z') {
      value = letter - 'a' + 10;
    }
    return value < radix ? value : -1;
  }

  private static int skipSign(String text, int at, int end) {
    return at < end && (text.charAt(at) == '-' || text.charAt(at) == '+') ? at + 1 : at;
  }

  private static int skipDigits(String text, int from, int end, int radix) {
    int at = from;
    while (at < end && digit(text.charAt(at), radix) >= 0) {
      at++;
    }
    return at;
  }

  private static boolean isExponent(String text, int at, int end, char letter) {
    int digits = skipSign(text, at + 1, end);
    return (text.charAt(at) | ' ') == letter
        && digits < end
        && skipDigits(text, digits, end, 10) == end;
  }

  private static boolean fitsInteger(String text, int from, int end, boolean negative) {
    String largest = negative ? "9223372036854775808" : "9223372036854775807";
    int at = from;
    while (end - at > largest.length() && text.charAt(at) == '0') {
      at++;
    }
    return end - at < largest.length()
        || (end - at == largest.length() && text.substring(at, end).compareTo(largest) <= 0);
  }

  /** The digits as one integer, ignoring a point and wrapping around. */
  private static long accumulate(String text, int from, int end, int radix) {
    long value = 0;
    for (int at = from; at < end; at++) {
      char c = text.charAt(at);
      if (c != '.') {
        value = value * radix + digit(c, radix);
      }
    }
    return value;
  }
}
