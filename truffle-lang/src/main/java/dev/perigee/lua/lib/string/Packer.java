package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;

/**
 * {@code string.pack}. Each method gives a buffer or a string, or nil after a {@link PackFault}.
 */
final class Packer {
  private static final int FIRST_CAPACITY = 32;

  private Packer() {}

  /** Packs the values that follow the format in the transfer area. */
  @Helper
  @Pure
  @ReturnsWord
  static long pack(long vm, long format) {
    long buffer = Buffer.create(vm, FIRST_CAPACITY);
    long index = 0;
    for (PackFormat.start(vm); PackFormat.hasNext(vm, format); ) {
      long item = PackFormat.next(vm, format, Buffer.size(buffer));
      if (item == PackFormat.FAILED) {
        return Word.NIL;
      }
      long zeros = PackFormat.padding(vm) + (item == PackFormat.FILLER ? PackFormat.size(vm) : 0);
      buffer = zeros == 0 ? buffer : addZeros(vm, buffer, zeros);
      if (item <= PackFormat.FLOAT) {
        buffer = addNumber(vm, buffer, item, ++index);
      } else if (item != PackFormat.FILLER) {
        buffer = addString(vm, buffer, item, ++index);
      }
      if (buffer == Word.NIL) {
        return Word.NIL;
      }
    }
    return Buffer.toLuaString(vm, buffer);
  }

  private static long fail(long vm, PackFault fault, long index) {
    fault.report(vm, index);
    return Word.NIL;
  }

  private static long addNumber(long vm, long buffer, long item, long index) {
    long value = ValueLists.at(vm, index);
    long number =
        item == PackFormat.FLOAT ? Conversions.toNumber(vm, value) : StringNode.integral(vm, value);
    if (number == Word.NIL) {
      return fail(vm, PackFault.NOT_A_NUMBER, index);
    } else if (item == PackFormat.FLOAT) {
      double real = Values.toFloat(number);
      boolean single = PackFormat.size(vm) == Float.BYTES;
      return addBits(vm, buffer, single ? singleBits(real) : Double.doubleToRawLongBits(real), 0);
    }
    long integer = Conversions.toInteger(number);
    long spare = PackFormat.spareBits(vm);
    if (item == PackFormat.UNSIGNED) {
      return integer << spare >>> spare == integer
          ? addBits(vm, buffer, integer, 0)
          : fail(vm, PackFault.UNSIGNED_OVERFLOW, index);
    }
    return integer << spare >> spare == integer
        ? addBits(vm, buffer, integer, integer >> Long.SIZE - 1)
        : fail(vm, PackFault.INTEGER_OVERFLOW, index);
  }

  /** Compiled code has no floats of single precision. */
  @TruffleBoundary
  @Pure
  private static long singleBits(double value) {
    return Float.floatToRawIntBits((float) value);
  }

  /** Any bytes beyond the eighth are {@code extension}. */
  @Helper
  @ReturnsWord
  private static long addBits(long vm, long begun, long bits, long extension) {
    long size = PackFormat.size(vm);
    long buffer = Buffer.reserve(vm, begun, size);
    long step = PackFormat.isBigEndian(vm) ? -1 : 1;
    long lowest = Buffer.size(buffer) + (step < 0 ? size - 1 : 0);
    for (long i = 0; i < size; i++) {
      Buffer.set(buffer, lowest + i * step, i < Long.BYTES ? bits >> i * Byte.SIZE : extension);
    }
    Buffer.setSize(buffer, Buffer.size(buffer) + size);
    return buffer;
  }

  private static long addString(long vm, long begun, long item, long index) {
    long value = ValueLists.at(vm, index);
    if (!Concatenation.accepts(value)) {
      return fail(vm, PackFault.NOT_A_STRING, index);
    }
    long string = Values.isString(value) ? value : Concatenation.ofNumber(vm, value);
    long length = Strings.length(string);
    long buffer = begun;
    long zeros = item == PackFormat.TERMINATED_STRING ? 1 : 0;
    if (item == PackFormat.COUNTED_STRING) {
      if (Word.below(-1L >>> PackFormat.spareBits(vm), length)) {
        return fail(vm, PackFault.LENGTH_OVERFLOW, index);
      }
      buffer = addBits(vm, buffer, length, 0);
    } else if (item == PackFormat.FIXED_STRING) {
      zeros = PackFormat.size(vm) - length;
      if (zeros < 0) {
        return fail(vm, PackFault.LONG_STRING, index);
      }
    } else if (PlainSearch.indexOfByte(string, 0, 0, length) < length) {
      return fail(vm, PackFault.CONTAINS_ZEROS, index);
    }
    return addZeros(vm, Buffer.append(vm, buffer, string, 0, length), zeros);
  }

  @Helper
  @ReturnsWord
  private static long addZeros(long vm, long begun, long count) {
    long buffer = Buffer.reserve(vm, begun, count);
    Buffer.insert(buffer, Buffer.size(buffer), count, 0);
    return buffer;
  }
}
