package dev.perigee.lua.lib.io;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.number.Numerals;

/** How {@code read}, {@code lines} and {@code write} turn bytes into values and back. */
final class Formats {
  private Formats() {}

  /** Pushes a value for each format among the arguments, up to the first that gives nil. */
  static void readArguments(Call call, Stream stream, int first) throws HostException {
    if (call.count() <= first) {
      call.push(stream.input().line(call, false));
    }
    int index = first;
    while (index < call.count() && read(call, stream, index, call.get(index))) {
      index++;
    }
  }

  /** Pushes one value, and returns whether it is not nil. A bad format is blamed on the index. */
  static boolean read(Call call, Stream stream, int index, long format) throws HostException {
    long value =
        Values.isNumber(format)
            ? count(call, stream.input(), Checks.integer(call.context(), index, format))
            : named(call, stream.input(), index, Checks.string(call.context(), index, format));
    call.push(value);
    return value != Word.NIL;
  }

  private static long count(Call call, InputBuffer input, long count) throws HostException {
    if (count < 0) {
      throw call.context().memoryError();
    }
    return input.peek() == InputBuffer.END ? Word.NIL : input.take(call, count);
  }

  private static long named(Call call, InputBuffer input, int index, long format)
      throws HostException {
    return switch ((int) letter(format)) {
      case 'l' -> input.line(call, false);
      case 'L' -> input.line(call, true);
      case 'n' -> NumeralScanner.read(call.vm(), input);
      case 'a' -> input.take(call, Long.MAX_VALUE);
      default -> throw call.badArgument(index, "invalid format");
    };
  }

  /** The letter that names a format, after the star that older Luas wanted. */
  static long letter(long format) {
    return Strings.byteAt(format, Strings.byteAt(format, 0) == '*' ? 1 : 0);
  }

  static void writeArguments(Call call, Stream stream, int first) throws HostException {
    for (int index = first, count = call.count(); index < count; index++) {
      long value = call.get(index);
      stream.write(
          Word.isFloat(value) ? bareFloat(call.vm(), Word.asFloat(value)) : call.string(index));
    }
  }

  /** Unlike {@code tostring}, {@code write} does not mark a whole float as one. */
  @TruffleBoundary
  @Pure
  @ReturnsWord
  static long bareFloat(long vm, double value) {
    String text = Numerals.toString(value);
    return Strings.of(vm, text.endsWith(".0") ? text.substring(0, text.length() - 2) : text);
  }
}
