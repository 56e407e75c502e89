package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.ToString;
import dev.perigee.lua.number.FloatFormat;

/**
 * Writes a format string and its arguments to a buffer. It can stop at a directive and go on from
 * there, so that a {@code __tostring} metamethod can run in between.
 */
final class Formatter {
  private static final int PLACE = 0;
  private static final int FAULT = 1;
  private static final int ROOM_FOR_ARGUMENTS = 48;
  private static final int DELETE = 127;

  private Formatter() {}

  /**
   * Formats the arguments in the transfer area. Gives the string or, if it has had to stop, the
   * buffer so far, after which {@link #place} and {@link #fault} say where and why.
   */
  @Helper
  @Pure
  @ReturnsWord
  static long start(long vm, long format) {
    long buffer = Buffer.create(vm, Strings.length(format) + ROOM_FOR_ARGUMENTS);
    return resume(vm, buffer, format, Word.NIL, 0, 1, Word.NIL);
  }

  /**
   * Goes on from an offset of the format and an index of the arguments.
   *
   * @param arguments a tuple, or nil for the transfer area
   * @param converted what {@code __tostring} has made of the argument at that index, or nil
   */
  @Helper
  @ReturnsWord
  static long resume(
      long vm, long begun, long format, long arguments, long from, long first, long converted) {
    long length = Strings.length(format);
    long count = arguments == Word.NIL ? Transfer.count(vm) : ValueLists.size(arguments);
    long buffer = begun;
    long index = first;
    for (long at = from; at < length; at++) {
      long c = Strings.byteAt(format, at);
      if (c != '%') {
        long end = at + 1;
        while (end < length && Strings.byteAt(format, end) != '%') {
          end++;
        }
        buffer = Buffer.append(vm, buffer, format, at, end);
        at = end - 1;
        continue;
      } else if (Strings.byteAt(format, at + 1) == '%') {
        buffer = Buffer.append(vm, buffer, c);
        at++;
        continue;
      }
      long directive = Directive.parse(format, at + 1);
      long next;
      if (index >= count) {
        next = FormatFault.NO_VALUE.token();
      } else if (index == first && converted != Word.NIL) {
        next = text(vm, buffer, directive, converted);
      } else {
        long value =
            arguments == Word.NIL ? Transfer.get(vm, index) : ValueLists.element(arguments, index);
        next = convert(vm, buffer, directive, value);
      }
      if (Word.isToken(next)) {
        Scratch.setResult(vm, PLACE, at << 32 | index);
        Scratch.setResult(vm, FAULT, Word.asToken(next));
        return buffer;
      }
      buffer = next;
      index++;
      at += Directive.length(directive);
    }
    return Buffer.toLuaString(vm, buffer);
  }

  /** The offset of the directive's '%' in the high half, and its argument's index in the low. */
  static long place(long vm) {
    return Scratch.result(vm, PLACE);
  }

  /** The ordinal of a {@link FormatFault}. */
  static long fault(long vm) {
    return Scratch.result(vm, FAULT);
  }

  /** Like the methods that it calls, gives the buffer or the token of a fault. */
  private static long convert(long vm, long buffer, long directive, long value) {
    if (Directive.isTooLong(directive)) {
      return FormatFault.TOO_LONG.token();
    }
    return switch (Directive.conversion(directive)) {
      case 's' -> anyValue(vm, buffer, directive, value);
      case 'd', 'i', 'u', 'o', 'x', 'X' -> NumberFormatter.integer(vm, buffer, directive, value);
      case 'a', 'A', 'e', 'E', 'f', 'g', 'G' -> NumberFormatter.real(vm, buffer, directive, value);
      case 'c' -> character(vm, buffer, directive, value);
      case 'p' ->
          Directive.hasOnly(directive, Directive.LEFT)
              ? text(vm, buffer, directive, pointer(vm, value))
              : FormatFault.BAD_MODIFIERS.token();
      case 'q' ->
          Directive.isBare(directive)
              ? literal(vm, buffer, value)
              : FormatFault.MODIFIED_LITERAL.token();
      default -> FormatFault.UNKNOWN_CONVERSION.token();
    };
  }

  private static long anyValue(long vm, long buffer, long directive, long value) {
    if (Metamethod.TOSTRING.of(vm, value) != Word.NIL) {
      return FormatFault.NEEDS_METAMETHOD.token();
    }
    return text(
        vm, buffer, directive, Concatenation.accepts(value) ? value : ToString.raw(vm, value));
  }

  /** Writes a string or a number. */
  @Helper
  @ReturnsWord
  private static long text(long vm, long buffer, long directive, long value) {
    if (Directive.isBare(directive)) {
      return Buffer.appendValue(vm, buffer, value);
    }
    long string = Values.isString(value) ? value : Concatenation.ofNumber(vm, value);
    long length = Strings.length(string);
    if (PlainSearch.indexOfByte(string, 0, 0, length) < length) {
      return FormatFault.CONTAINS_ZEROS.token();
    } else if (!Directive.hasOnly(directive, Directive.LEFT | Directive.PRECISION)) {
      return FormatFault.BAD_MODIFIERS.token();
    }
    long start = Buffer.size(buffer);
    long shown = Math.min(length, Directive.precision(directive, length));
    return pad(vm, Buffer.append(vm, buffer, string, 0, shown), directive, start, start);
  }

  private static long character(long vm, long buffer, long directive, long value) {
    long code = StringNode.integral(vm, value);
    if (!Directive.hasOnly(directive, Directive.LEFT)) {
      return FormatFault.BAD_MODIFIERS.token();
    } else if (code == Word.NIL) {
      return FormatFault.NOT_A_NUMBER.token();
    }
    long start = Buffer.size(buffer);
    return pad(vm, Buffer.append(vm, buffer, Conversions.toInteger(code)), directive, start, start);
  }

  /** Widens what the buffer holds from {@code start} on; zeros go in at {@code digits}. */
  @Helper
  @ReturnsWord
  static long pad(long vm, long buffer, long directive, long start, long digits) {
    long end = Buffer.size(buffer);
    long missing = start + Directive.width(directive) - end;
    if (missing <= 0) {
      return buffer;
    }
    long target = Buffer.reserve(vm, buffer, missing);
    boolean left = Directive.has(directive, Directive.LEFT);
    boolean zeros = !left && Directive.has(directive, Directive.ZEROS);
    Buffer.insert(target, left ? end : zeros ? digits : start, missing, zeros ? '0' : ' ');
    return target;
  }

  @TruffleBoundary
  @Pure
  @ReturnsWord
  private static long pointer(long vm, long value) {
    long address = Values.pointer(vm, value);
    return Strings.of(vm, address == 0 ? "(null)" : "0x" + Long.toHexString(address));
  }

  private static long literal(long vm, long buffer, long value) {
    if (Values.isString(value)) {
      return quoted(vm, buffer, value);
    } else if (Word.isFloat(value)
        || Word.isInteger(value) && Word.asInteger(value) == Long.MIN_VALUE) {
      return Buffer.appendValue(vm, buffer, hexadecimalLiteral(vm, value));
    } else if (Word.isInteger(value)) {
      return Buffer.appendValue(vm, buffer, value);
    }
    return Word.below(Word.TRUE, value)
        ? FormatFault.NO_LITERAL.token()
        : Buffer.appendValue(vm, buffer, ToString.raw(vm, value));
  }

  /** For the numbers that no decimal numeral is sure to give back. */
  @TruffleBoundary
  @Pure
  @ReturnsWord
  private static long hexadecimalLiteral(long vm, long number) {
    if (!Word.isFloat(number)) {
      return Strings.of(vm, "0x" + Long.toHexString(Word.asInteger(number)));
    }
    double value = Word.asFloat(number);
    if (Double.isFinite(value)) {
      return Strings.of(vm, FloatFormat.format(value, 'a', FloatFormat.NO_PRECISION, false));
    }
    return Strings.of(vm, Double.isNaN(value) ? "(0/0)" : value > 0 ? "1e9999" : "-1e9999");
  }

  @Helper
  @ReturnsWord
  private static long quoted(long vm, long begun, long string) {
    long length = Strings.length(string);
    long buffer = Buffer.append(vm, begun, '"');
    for (long i = 0; i < length; i++) {
      buffer = Buffer.reserve(vm, buffer, 4);
      long c = Strings.byteAt(string, i);
      if (c == '"' || c == '\\' || c == '\n') {
        Buffer.put(buffer, '\\');
        Buffer.put(buffer, c);
      } else if (c < ' ' || c == DELETE) {
        // All three digits are needed where another follows.
        Buffer.put(buffer, '\\');
        long least = Directive.isDigit(Strings.byteAt(string, i + 1)) ? 3 : 1;
        NumberFormatter.putDecimal(buffer, c, least);
      } else {
        Buffer.put(buffer, c);
      }
    }
    return Buffer.append(vm, buffer, '"');
  }
}
