package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.number.DecimalDigits;
import dev.perigee.lua.number.FloatFormat;

/**
 * The numeric directives of {@link Formatter}. Floats whose digits fit a long are written here;
 * {@link FloatFormat} has the rest.
 */
final class NumberFormatter {
  private static final int UNSIGNED = Directive.LEFT | Directive.ZEROS | Directive.PRECISION;
  private static final int SIGNS = Directive.PLUS | Directive.SPACE;
  private static final int ANY_FLAG = UNSIGNED | SIGNS | Directive.ALTERNATE;

  /** For a sign, a prefix, a point and the 22 digits of an octal number, beyond any precision. */
  private static final int ROOM = 26;

  private static final int DEFAULT_PRECISION = 6;

  /** As many as fit the room. */
  private static final int MAX_QUICK_PLACES = 22;

  private NumberFormatter() {}

  @Helper
  @ReturnsWord
  static long integer(long vm, long begun, long directive, long value) {
    long number = StringNode.integral(vm, value);
    int conversion = Directive.conversion(directive);
    boolean signed = conversion == 'd' || conversion == 'i';
    int extraFlags = signed ? SIGNS : conversion == 'u' ? 0 : Directive.ALTERNATE;
    if (number == Word.NIL) {
      return FormatFault.NOT_A_NUMBER.token();
    } else if (!Directive.hasOnly(directive, UNSIGNED | extraFlags)) {
      return FormatFault.BAD_MODIFIERS.token();
    }
    long integer = Conversions.toInteger(number);
    long least = Directive.precision(directive, 1);
    long buffer = Buffer.reserve(vm, begun, ROOM + least);
    long start = Buffer.size(buffer);
    boolean alternate = Directive.has(directive, Directive.ALTERNATE);
    if (signed) {
      putSign(buffer, directive, integer < 0);
      integer = Math.abs(integer);
    } else if (alternate && conversion == 'o') {
      least = Math.max(least, digitCount(integer, 3) + 1);
    } else if (alternate && integer != 0) {
      Buffer.put(buffer, '0');
      Buffer.put(buffer, conversion);
    }
    long digits = Buffer.size(buffer);
    if (signed || conversion == 'u') {
      putDecimal(buffer, integer, least);
    } else {
      putBits(buffer, integer, least, conversion == 'o' ? 3 : 4, conversion == 'X' ? 'A' : 'a');
    }
    int ignored = Directive.has(directive, Directive.PRECISION) ? Directive.ZEROS : 0;
    return Formatter.pad(vm, buffer, Directive.without(directive, ignored), start, digits);
  }

  private static void putSign(long buffer, long directive, boolean negative) {
    if (negative || Directive.has(directive, SIGNS)) {
      Buffer.put(buffer, negative ? '-' : Directive.has(directive, Directive.PLUS) ? '+' : ' ');
    }
  }

  /** Adds an unsigned number in at least so many digits, for which there is room. */
  @Helper
  static void putDecimal(long buffer, long number, long least) {
    long count = number == 0 ? 0 : 1;
    for (long rest = tenth(number); rest != 0; rest = tenth(rest)) {
      count++;
    }
    long start = Buffer.size(buffer);
    long end = start + Math.max(count, least);
    long rest = number;
    for (long at = end - 1; at >= start; at--) {
      long higher = tenth(rest);
      Buffer.set(buffer, at, '0' + rest - higher * 10);
      rest = higher;
    }
    Buffer.setSize(buffer, end);
  }

  private static long tenth(long unsigned) {
    return unsigned >>> 32 == 0 ? unsigned * 0xCCCC_CCCDL >>> 35 : (unsigned >>> 1) / 5;
  }

  private static long digitCount(long number, int bitsEach) {
    return (Long.SIZE - Long.numberOfLeadingZeros(number) + bitsEach - 1) / bitsEach;
  }

  private static void putBits(long buffer, long number, long least, int bitsEach, int ten) {
    long start = Buffer.size(buffer);
    long end = start + Math.max(digitCount(number, bitsEach), least);
    long rest = number;
    for (long at = end - 1; at >= start; at--) {
      long digit = rest & (1 << bitsEach) - 1;
      Buffer.set(buffer, at, digit + (digit < 10 ? '0' : ten - 10));
      rest >>>= bitsEach;
    }
    Buffer.setSize(buffer, end);
  }

  @Helper
  @ReturnsWord
  static long real(long vm, long begun, long directive, long value) {
    long number = Values.isNumber(value) ? value : Conversions.toNumber(vm, value);
    boolean hexadecimal = (Directive.conversion(directive) | ' ') == 'a';
    boolean wellFormed = Directive.hasOnly(directive, ANY_FLAG);
    if (number == Word.NIL && (wellFormed || !hexadecimal)) {
      return FormatFault.NOT_A_NUMBER.token();
    } else if (!wellFormed) {
      return FormatFault.BAD_MODIFIERS.token();
    }
    double real = Values.toFloat(number);
    double magnitude = Math.abs(real);
    long buffer = Buffer.reserve(vm, begun, ROOM);
    long start = Buffer.size(buffer);
    putSign(buffer, directive, Double.doubleToRawLongBits(real) < 0);
    long digits = Buffer.size(buffer) + (hexadecimal ? 2 : 0);
    if (!putQuickly(buffer, directive, magnitude)) {
      buffer = Buffer.appendValue(vm, buffer, inGeneral(vm, directive, magnitude));
    }
    int ignored = magnitude <= Double.MAX_VALUE ? 0 : Directive.ZEROS;
    return Formatter.pad(vm, buffer, Directive.without(directive, ignored), start, digits);
  }

  @TruffleBoundary
  @Pure
  @ReturnsWord
  private static long inGeneral(long vm, long directive, double magnitude) {
    return Strings.of(
        vm,
        FloatFormat.format(
            magnitude,
            (char) Directive.conversion(directive),
            (int) Directive.precision(directive, FloatFormat.NO_PRECISION),
            Directive.has(directive, Directive.ALTERNATE)));
  }

  /** Adds a float that takes few digits and no exponent; otherwise adds nothing and is false. */
  private static boolean putQuickly(long buffer, long directive, double magnitude) {
    boolean general = Directive.conversion(directive) == 'g';
    long precision = Math.max(Directive.precision(directive, DEFAULT_PRECISION), general ? 1 : 0);
    if (!general && Directive.conversion(directive) != 'f'
        || precision > MAX_QUICK_PLACES
        || Directive.has(directive, Directive.ALTERNATE)) {
      return false;
    }
    long places = general ? DecimalDigits.placesToShow(magnitude, precision) : precision;
    long scaled = places < 0 ? places : DecimalDigits.rounded(magnitude, places);
    if (scaled == DecimalDigits.TOO_WIDE) {
      return false;
    }
    putDecimal(buffer, scaled, places + 1);
    if (places > 0) {
      Buffer.insert(buffer, Buffer.size(buffer) - places, 1, '.');
    }
    return true;
  }
}
