package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;

/**
 * {@code string.unpack}. The values gather after the arguments in the transfer area, so that a
 * {@link PackFault} leaves those as they were.
 */
final class Unpacker {
  private static final int DATA = 1;

  private Unpacker() {}

  /** Makes the list of the values and the position after them; false after a fault. */
  @Helper
  @Pure
  static boolean unpack(long vm, long format, long data, long from) {
    long arguments = Transfer.count(vm);
    long index = arguments;
    long at = from;
    for (PackFormat.start(vm); PackFormat.hasNext(vm, format); ) {
      long item = PackFormat.next(vm, format, at);
      at = item == PackFormat.FAILED ? item : read(vm, data, at, item, index);
      if (at == PackFormat.FAILED) {
        return false;
      }
      index += item == PackFormat.FILLER ? 0 : 1;
    }
    for (long i = arguments; i < index; i++) {
      Transfer.set(vm, i - arguments, Transfer.get(vm, i));
    }
    Transfer.set(vm, index - arguments, Word.ofSmallInteger(at + 1));
    Transfer.setCount(vm, index - arguments + 1);
    return true;
  }

  /** Puts an item's value at an index; gives the offset after it, or {@link PackFormat#FAILED}. */
  private static long read(long vm, long data, long from, long item, long index) {
    long length = Strings.length(data);
    long start = from + PackFormat.padding(vm);
    long end = start + PackFormat.size(vm);
    if (end > length) {
      return PackFault.SHORT_DATA.report(vm, DATA);
    } else if (index + 2 > ValueLists.MAX_COUNT) {
      return PackFault.TOO_MANY_RESULTS.report(vm, 0);
    } else if (item == PackFormat.FILLER) {
      return end;
    } else if (item == PackFormat.FIXED_STRING) {
      return string(vm, data, start, end, index);
    } else if (item == PackFormat.TERMINATED_STRING) {
      long zero = PlainSearch.indexOfByte(data, 0, start, length);
      return zero < length
          ? string(vm, data, start, zero, index) + 1
          : PackFault.UNFINISHED_STRING.report(vm, DATA);
    }
    long size = end - start;
    long step = PackFormat.isBigEndian(vm) ? -1 : 1;
    long lowest = step < 0 ? end - 1 : start;
    long bits = 0;
    for (long i = Math.min(size, Long.BYTES) - 1; i >= 0; i--) {
      bits = bits << Byte.SIZE | Strings.byteAt(data, lowest + i * step);
    }
    long extension = item == PackFormat.SIGNED && bits < 0 ? 0xFF : 0;
    for (long i = Long.BYTES; i < size; i++) {
      if (Strings.byteAt(data, lowest + i * step) != extension) {
        return PackFault.WIDE_INTEGER.report(vm, size);
      }
    }
    if (item == PackFormat.COUNTED_STRING) {
      return Word.below(length - end, bits)
          ? PackFault.SHORT_DATA.report(vm, DATA)
          : string(vm, data, end, end + bits, index);
    }
    Transfer.set(vm, index, number(vm, item, bits));
    return end;
  }

  private static long string(long vm, long data, long from, long to, long index) {
    Transfer.set(vm, index, Strings.substring(vm, data, from, to));
    return to;
  }

  private static long number(long vm, long item, long bits) {
    long spare = PackFormat.spareBits(vm);
    if (item != PackFormat.FLOAT) {
      return Word.ofInteger(vm, item == PackFormat.SIGNED ? bits << spare >> spare : bits);
    }
    double real = Double.longBitsToDouble(bits);
    return Word.ofFloat(spare == 0 && !Double.isNaN(real) ? real : unusualFloat(bits, spare > 0));
  }

  /** Compiled code has no floats of single precision, and a NaN has to lose its payload. */
  @TruffleBoundary
  @Pure
  private static double unusualFloat(long bits, boolean single) {
    return Word.canonical(
        single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits));
  }
}
