package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.number.Numerals;
import org.jspecify.annotations.Nullable;

/** Takes from a stream the longest text that can begin a numeral. */
final class NumeralScanner {
  private static final int MAX_LENGTH = 200;

  private final InputBuffer input;
  private final StringBuilder text = new StringBuilder();
  private boolean tooLong;

  private NumeralScanner(InputBuffer input) {
    this.input = input;
  }

  /** The number, or nil. */
  static long read(long vm, InputBuffer input) throws HostException {
    while (Numerals.isSpace(input.peek())) {
      input.skip(1);
    }
    Number number = new NumeralScanner(input).scan();
    if (number instanceof Long integer) {
      return Word.ofInteger(vm, integer);
    }
    return number == null ? Word.NIL : Word.ofFloat(number.doubleValue());
  }

  private @Nullable Number scan() throws HostException {
    accept('+', '-');
    boolean zero = accept('0', '0');
    boolean hexadecimal = zero && accept('x', 'X');
    int radix = hexadecimal ? 16 : 10;
    boolean hasDigits = digits(radix) || zero && !hexadecimal;
    hasDigits |= accept('.', '.') && digits(radix);
    if (hasDigits && (hexadecimal ? accept('p', 'P') : accept('e', 'E'))) {
      accept('+', '-');
      digits(10);
    }
    return tooLong ? null : Numerals.parse(text.toString());
  }

  private boolean digits(int radix) throws HostException {
    boolean any = false;
    while (Numerals.digit(input.peek(), radix) >= 0 && take()) {
      any = true;
    }
    return any;
  }

  private boolean accept(char one, char other) throws HostException {
    int next = input.peek();
    return (next == one || next == other) && take();
  }

  private boolean take() throws HostException {
    tooLong = text.length() == MAX_LENGTH;
    if (!tooLong) {
      text.append((char) input.peek());
      input.skip(1);
    }
    return !tooLong;
  }
}
