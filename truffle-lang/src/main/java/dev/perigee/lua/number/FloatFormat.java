package dev.perigee.lua.number;

import java.util.Locale;

/** The float conversions of C's {@code printf}, with every digit exact. */
public final class FloatFormat {
  /** The precision of a conversion that names none. */
  public static final int NO_PRECISION = -1;

  private static final int DEFAULT_PRECISION = 6;
  private static final int HEX_DIGITS = Arithmetic.FRACTION_BITS / 4;
  private static final double LOG10_OF_2 = 0.30102999566398120;

  private final StringBuilder out = new StringBuilder(32);
  private final double magnitude;
  private final boolean alternate;

  /** The value as {@link #roundTo} left it: d.ddd times ten to {@link #exponent}. */
  private String digits = "";

  private int exponent;

  private FloatFormat(double magnitude, boolean alternate) {
    this.magnitude = magnitude;
    this.alternate = alternate;
  }

  /**
   * Formats {@code value}, with a minus if its sign bit is set. Width and the flags other than '#'
   * are left to the caller.
   *
   * @param conversion one of {@code a e f g A E F G}
   * @param precision the number after the '.', or {@link #NO_PRECISION}
   * @param alternate whether the '#' flag is present
   */
  public static String format(double value, char conversion, int precision, boolean alternate) {
    FloatFormat format = new FloatFormat(Math.abs(value), alternate);
    if (Double.doubleToRawLongBits(value) < 0) {
      format.out.append('-');
    }
    if (Double.isFinite(value)) {
      int places = precision < 0 ? DEFAULT_PRECISION : precision;
      switch (conversion) {
        case 'a', 'A' -> format.hexadecimal(precision);
        case 'e', 'E' -> format.scientific(places);
        case 'f', 'F' -> format.plain(DecimalDigits.scaled(format.magnitude, places), places);
        case 'g', 'G' -> format.general(Math.max(places, 1));
        default -> throw new IllegalArgumentException("not a float conversion: " + conversion);
      }
    } else {
      format.out.append(Double.isNaN(value) ? "nan" : "inf");
    }
    String text = format.out.toString();
    return conversion < 'a' ? text.toUpperCase(Locale.ROOT) : text;
  }

  private void scientific(int places) {
    roundTo(places + 1);
    plain(digits, places);
    decimalExponent();
  }

  private void general(int significant) {
    roundTo(significant);
    boolean plain = exponent >= DecimalDigits.SMALLEST_PLAIN_EXPONENT && exponent < significant;
    int places = significant - 1 - (plain ? exponent : 0);
    int length = digits.length();
    while (!alternate && places > 0 && digits.charAt(length - 1) == '0') {
      length--;
      places--;
    }
    plain(digits.substring(0, length), places);
    if (!plain) {
      decimalExponent();
    }
  }

  private void roundTo(int significant) {
    if (magnitude == 0) {
      digits = "0".repeat(significant);
      return;
    }
    int binaryExponent =
        magnitude < Double.MIN_NORMAL
            ? Math.getExponent(magnitude * 0x1p64) - 64
            : Math.getExponent(magnitude);
    // Never too high, and at most one too low.
    exponent = (int) Math.floor(binaryExponent * LOG10_OF_2);
    digits = DecimalDigits.scaled(magnitude, significant - 1 - exponent);
    while (digits.length() > significant) {
      exponent++;
      digits = DecimalDigits.scaled(magnitude, significant - 1 - exponent);
    }
  }

  /** Writes the integer {@code scaled} with a point before its last {@code places} digits. */
  private void plain(String scaled, int places) {
    int whole = Math.max(scaled.length() - places, 0);
    if (whole == 0) {
      out.append('0');
    }
    out.append(scaled, 0, whole);
    if (places > 0 || alternate) {
      out.append('.');
    }
    out.repeat('0', Math.max(places - scaled.length(), 0)).append(scaled, whole, scaled.length());
  }

  private void decimalExponent() {
    out.append(exponent < 0 ? "e-" : "e+");
    if (Math.abs(exponent) < 10) {
      out.append('0');
    }
    out.append(Math.abs(exponent));
  }

  private void hexadecimal(int precision) {
    long bits = Double.doubleToRawLongBits(magnitude);
    long significand = magnitude >= Double.MIN_NORMAL ? Arithmetic.significand(bits) : bits;
    int needed = Math.max(HEX_DIGITS - Long.numberOfTrailingZeros(significand) / 4, 0);
    int places = precision < 0 ? needed : precision;
    int kept = Math.min(places, HEX_DIGITS);
    // The significand is exact as a double, and so is dividing it by a power of two.
    long rounded = (long) Math.rint(Math.scalb((double) significand, 4 * (kept - HEX_DIGITS)));
    out.append("0x");
    plain(Long.toHexString(rounded).concat("0".repeat(places - kept)), places);
    int power = magnitude == 0 ? 0 : Math.max(Math.getExponent(magnitude), Double.MIN_EXPONENT);
    out.append(power < 0 ? "p" : "p+").append(power);
  }
}
